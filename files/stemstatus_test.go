package files

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheStatusIsFoundByItsCells(t *testing.T) {
	// Each case is a heading and its cells, and then a 1 for each stem that is left out.
	for column, want := range map[string]string{
		"vigour|alive|Dead|alive":    "010",
		"Zustand|lebend|tot|lebend":  "010",
		"code|L|D|L":                 "010",
		"is_dead|0|1|0":              "010",
		"mortality||1|":              "010",
		"STATUSCD|1|2|3":             "011",
		"state|1 - live|2 - dead|NA": "011",
		"plantStatus|Live,  other damage|Dead, broken bole|Lost, fate unknown|No longer qualifies|Live, broken bole": "01110",
		"DFstatus|alive|broken below|stem_gone|prior|lost_stem":                                                      "01111",
		"condition|good|dead|poor":               "010",
		"remarks||dead|dead top|missing|":        "01000",
		"remarks|alive||||dead|":                 "000010",
		"crown|healthy|healthy|thin":             "000",
		"condition|A|G|A|P":                      "0000",
		"code|RIM|TOT|RIM":                       "000",
		"crown_class|D|C|I|S":                    "0000",
		"block|A|B|C|D":                          "0000",
		"size|L|M|L":                             "000",
		"live|0.5|0.2|1":                         "000",
		"species|A|D|A":                          "000",
		"status,health|native,alive|exotic,dead": "01",
	} {
		cells := strings.Split(column, "|")
		if !strings.Contains(cells[0], ",") {
			for i := range cells {
				cells[i] = `"` + cells[i] + `"`
			}
		}
		text := "x,y," + cells[0] + "\n"
		for i, cell := range cells[1:] {
			text += fmt.Sprint(i, ",0,", cell, "\n")
		}
		m, got := mustReadStems(t, text, StemOptions{}), ""
		for i := range m.Len() {
			got += map[bool]string{true: "0", false: "1"}[m.Standing(i)]
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", column, got, want)
		}
	}
}

func TestAListOfStatusesIsSplitOnlyIfTheFileLacksItWhole(t *testing.T) {
	m := mustReadStems(t, "x,y,status\n0,0,AB\n1,0,B\n2,0,\"B, gone\"\n", StemOptions{Alive: []string{"AB,B"}, Dead: []string{"B, gone"}})
	if got := fmt.Sprint(m.Absent); got != "[false false true]" {
		t.Errorf("got %s", got)
	}
}
