package modeller

import "github.com/weald-sim/weald/kernels"

type Year struct {
	Base        float32
	Temperature [365]float32
}

//weald:each
func warm(p *Plant, year *Year) {
	for _, temperature := range year.Temperature {
		p.Store += max(temperature+p.Uptake-year.Base, 0)
	}
	p.Top = year.Temperature[p.Kind]
}

//weald:each
func bud(p *Plant, days []float32) {
	var warmth float32
	for day, temperature := range days {
		if temperature < 0 {
			continue
		}
		if warmth += temperature; warmth > p.Uptake {
			p.N = int32(day)
			return
		}
	}
	p.N = -1
}

// halve takes Collatz's steps, which never end from 0.
//
//weald:each
func halve(p *Plant) {
	for n := p.Kind; n != 1; p.N++ {
		if n&1 == 0 {
			n >>= 1
		} else {
			n = 3*n + 1
		}
	}
}

//weald:each
func nest(p *Plant) {
	for i := range p.Kind {
		for j := range p.Kind {
			p.N += i ^ j
		}
	}
}

// square takes more turns than a rule's loops may, which is allowed since they are constant.
//
//weald:each
func square(p *Plant) {
	for i := range 256 {
		for j := 0; j < 256; j++ {
			p.N = 3*p.N + int32(i^j)
		}
	}
}

// swap moves pointers from turn to turn.
//
//weald:each
func swap(p *Plant) {
	from, to := &p.Kind, &p.N
	for range 256 {
		*to += *from
		from, to = to, from
	}
}

// Draws has its stream's key in a column, so that plain Go can make the same stream.
type Draws struct {
	kernels.Row
	Key               kernels.ID
	Mean, Chance      float32
	Trials            int32
	Gamma             float32
	Poisson, Binomial int32
}

//weald:each
func draw(d *Draws) {
	rng := kernels.NewRand(d.Key, d.ID)
	d.Gamma, d.Poisson, d.Binomial = rng.Gamma(d.Mean), rng.Poisson(d.Mean), rng.Binomial(d.Trials, d.Chance)
}

//weald:each
func burn(p *Plant, fire bool) {
	if p.Top++; fire {
		p.Store = p.Top / 2
	}
}

const kinds = 10

type Tally struct {
	Mass, Top [kinds]float32
	Stems     [kinds]int32
}

func (t *Tally) count(kind int32, mass float32) {
	t.Mass[kind] += mass
	if mass > 0 {
		t.Top[kind] = max(t.Top[kind], mass)
		t.Stems[kind]--
	}
}

type Watcher struct {
	kernels.Row
	Tally
}

//weald:near
//weald:reach 3
func watch(self *Watcher, other Plant) { self.count(other.Kind, other.Uptake) }

//weald:total
func census(p Plant, t *Tally) (key int32) {
	t.count(p.Kind, p.Uptake)
	return p.N
}
