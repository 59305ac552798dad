package woodland

import (
	"cmp"
	"slices"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
)

// Accounting says how the stems' accounts are kept.
type Accounting struct {
	CarbonFraction float64 `toml:"carbon_fraction" range:"0 1" comment:"Part of the dry mass of wood that is carbon"`
	DeadStems      bool    `toml:"dead_stems" comment:"Write dead-stems.csv, with a row for each stem that dies or is removed"`
}

// headings has the item and the cause under which each fate is accounted for.
var headings = [fateCount]struct{ item, cause string }{
	introduced: {"planted", ""}, recruited: {"recruited", ""},
	diedAnyway: {"died", "background"}, diedSmall: {"died", "size"}, diedOld: {"died", "age"}, diedOfStress: {"died", "stress"},
	diedOfSite: {"died", "site"}, diedOfGrazing: {"died", "grazing"}, blownDown: {"died", string(Storm)},
	thinned: {"removed", string(Thin)}, cleared: {"removed", string(Clear)},
}

// books hold the last year's accounts.
type books struct {
	stems   counting
	entries *engine.Table[entry]
	// flows sums the entries, for each species and fate.
	flows []amount
	// opening and closing are each species' stock. They are nil until a year has been run.
	opening, closing []amount
}

func (w *Woodland) addBooks() {
	c := &w.config
	w.books = books{stems: counting{MinDBH: c.MinDBH}, entries: engine.NewTable[entry](w.World), flows: make([]amount, len(c.Species)*int(fateCount))}
	w.stems.Seedlings = slices.ContainsFunc(w.species, func(t Traits) bool { return t.SeedlingDBH >= c.MinDBH })
	w.stems.Morsels = c.Grazers.Density > 0 && slices.ContainsFunc(c.menu(), func(d dish) bool { return d.Below > c.MinDBH })
}

// accountFor keeps the accounts of a year that it has run.
func (w *Woodland) accountFor(year func() error) error {
	opening := w.stock()
	if err := w.entries.Clear(); err != nil {
		return err
	}
	err := year()
	w.opening, w.closing = opening, w.stock()
	return err
}

// enterSeedlings returns the passes that follow germination.
func (w *Woodland) enterSeedlings() []engine.Pass {
	if !w.stems.Seedlings {
		return nil
	}
	return []engine.Pass{enterArrivalPass(w.Plants, w.entries, w.species, &w.stems, recruited), forgetArrivalPass(w.Plants)}
}

// enterBites returns the passes that follow grazing.
func (w *Woodland) enterBites() []engine.Pass {
	if !w.stems.Morsels {
		return nil
	}
	return []engine.Pass{enterBitePass(w.Herd.Bites, w.entries, &w.stems)}
}

// Accounts implements [models.Accounted]. It leaves out amounts of nothing.
// Growth is what the other items leave, so it takes in whatever a host's own passes do to the stems.
func (w *Woodland) Accounts() (accounts []models.Account) {
	closing := w.closing
	if closing == nil {
		closing = w.stock()
	}
	for species := range w.species {
		add := func(item, cause string, s sum) {
			if s != (sum{}) {
				accounts = append(accounts, w.account(species, item, cause, s))
			}
		}
		if w.opening != nil {
			flows := w.flows[species*int(fateCount):][:fateCount]
			add("opening", "", sumOf(w.opening[species]))
			for f, flow := range flows {
				if fate(f) == diedAnyway {
					add("growth", "", sumOf(closing[species]).plus(sumOf(flows[diedAnyway:]...)).less(sumOf(w.opening[species], flows[introduced], flows[recruited])))
				}
				add(headings[f].item, headings[f].cause, sumOf(flow))
			}
		}
		add("closing", "", sumOf(closing[species]))
	}
	return accounts
}

// sum is of amounts. They are whole numbers of a quantum, so it has no rounding error.
type sum struct{ stems, basalArea, volume float64 }

func sumOf(amounts ...amount) (s sum) {
	for _, a := range amounts {
		s = s.plus(sum{float64(a.Count), float64(a.BasalArea), float64(a.Volume)})
	}
	return s
}

func (s sum) plus(other sum) sum {
	return sum{s.stems + other.stems, s.basalArea + other.basalArea, s.volume + other.volume}
}

func (s sum) less(other sum) sum { return s.plus(sum{-other.stems, -other.basalArea, -other.volume}) }

func (w *Woodland) account(species int, item, cause string, s sum) models.Account {
	hectares, tonnesOfCarbon := w.Hectares(), float64(w.species[species].WoodDensity)/1000*w.config.Accounts.CarbonFraction
	return models.Account{
		Species: w.config.Species[species].Name, Item: item, Cause: cause, Stems: int(s.stems), StemsPerHectare: s.stems / hectares,
		BasalAreaPerHectare: s.basalArea / hectares, VolumePerHectare: s.volume / hectares, CarbonPerHectare: s.volume * tonnesOfCarbon / hectares,
	}
}

// accountMeasures sums the accounts over all species, for the summary.
func (w *Woodland) accountMeasures() []models.Measure {
	var standing, came, died, removed sum
	var carbon float64
	for species, stock := range w.stock() {
		flows := w.flows[species*int(fateCount):][:fateCount]
		standing, carbon = standing.plus(sumOf(stock)), carbon+w.account(species, "", "", sumOf(stock)).CarbonPerHectare
		came, died, removed = came.plus(sumOf(flows[:diedAnyway]...)), died.plus(sumOf(flows[diedAnyway:thinned]...)), removed.plus(sumOf(flows[thinned:]...))
	}
	hectares := w.Hectares()
	return []models.Measure{
		{Name: "volume_m3_ha", Value: standing.volume / hectares},
		{Name: "carbon_t_ha", Value: carbon},
		{Name: "recruits_ha", Value: came.stems / hectares},
		{Name: "deaths_ha", Value: died.stems / hectares},
		{Name: "removals_ha", Value: removed.stems / hectares},
		{Name: "dead_volume_m3_ha", Value: died.volume / hectares},
		{Name: "removed_volume_m3_ha", Value: removed.volume / hectares},
	}
}

// Dead implements [models.Accounted].
func (w *Woodland) Dead() (*models.Listing, error) {
	if !w.config.Accounts.DeadStems {
		return nil, nil
	}
	dead, err := w.entries.Own().Rows()
	dead = slices.DeleteFunc(dead, func(e entry) bool { return e.Fate < diedAnyway || w.opening == nil })
	slices.SortFunc(dead, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.Stem.ID.Uint64(), b.Stem.ID.Uint64()), cmp.Compare(a.Pos.X, b.Pos.X), cmp.Compare(a.Pos.Y, b.Pos.Y))
	})
	return &models.Listing{
		Name: "dead-stems", World: w.World, Len: len(dead), Ranks: w.World.Ranks(),
		Columns: []models.Column{
			{Name: "species", Type: models.Text}, {Name: "cause", Type: models.Text}, {Name: "age", Type: models.Int},
			{Name: "dbh_cm"}, {Name: "height_m"}, {Name: "volume_m3"}, {Name: "carbon_kg"},
		},
		Row: func(i int, cells []models.Cell) kernels.Row {
			s := dead[i].Stem
			wood := volume(s.DBH, s.Height)
			carbon := wood * w.species[s.Species].WoodDensity * float32(w.config.Accounts.CarbonFraction)
			copy(cells, []models.Cell{
				{Text: w.config.Species[s.Species].Name}, {Text: headings[dead[i].Fate].cause}, {Int: s.Age},
				{Float: s.DBH}, {Float: s.Height}, {Float: wood}, {Float: carbon},
			})
			return kernels.Row{ID: s.ID, Pos: dead[i].Pos}
		},
	}, err
}
