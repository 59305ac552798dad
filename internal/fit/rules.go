package fit

import (
	"reflect"
	"slices"
	"strings"

	"github.com/weald-sim/weald/models/keys"
	"github.com/weald-sim/weald/models/woodland"
)

// sharedPrefix begins the keys of the values that all species share.
const sharedPrefix = "competition."

// rules is all that the woodland's equations know of one species.
type rules struct {
	woodland.Traits
	woodland.Competition
}

func rulesOf(c *woodland.Config, species int) *rules {
	return &rules{c.Species[species].Traits, c.Competition}
}

var fieldsOfRules = func() map[string][]int {
	fields := map[string][]int{}
	for _, field := range keys.Fields(reflect.TypeFor[rules]()) {
		fields[keys.Name(field)] = field.Index
	}
	return fields
}()

func (r *rules) with(parameters []parameter, values []float64) *rules {
	for i, p := range parameters {
		reflect.ValueOf(r).Elem().FieldByIndex(fieldsOfRules[strings.TrimPrefix(p.key, sharedPrefix)]).SetFloat(values[i])
	}
	return r
}

// applyTo returns a config with the estimate's values.
func (e *estimate) applyTo(c woodland.Config) woodland.Config {
	c.Species = slices.Clone(c.Species)
	for s := range c.Species {
		values := e.valuesOf(s)
		for i, value := range values {
			values[i] = rounded(value)
		}
		r := rulesOf(&c, s).with(e.parameters, values)
		c.Species[s].Traits, c.Competition = r.Traits, r.Competition
	}
	return c
}
