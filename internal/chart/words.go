package chart

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Quantity is a column's name as people read it.
type Quantity struct{ Name, Unit string }

var (
	inWords = strings.NewReplacer("clark_evans", "Clark-Evans index", "cv_", "CV of ", "gene_sd_", "SD of the gene for ", "gene_", "mean gene for ", "_", " ")
	units   = [][2]string{
		{"_m2_ha", "m²/ha"}, {"_m3_ha", "m³/ha"}, {"_t_ha", "t/ha"}, {"_kg_ha", "kg/ha"}, {"_ha", "per ha"}, {"_m2", "m²"}, {"_cm", "cm"}, {"_mm", "mm"}, {"_kg", "kg"}, {"_m", "m"}, {"_c", "°C"},
	}
)

// Spell takes a column's name apart: basal_area_m2_ha is a basal area in m²/ha.
func Spell(column string) Quantity {
	for _, unit := range units {
		if stem, found := strings.CutSuffix(column, unit[0]); found {
			return Quantity{inWords.Replace(stem), unit[1]}
		}
	}
	return Quantity{Name: inWords.Replace(column)}
}

// Label is as in "basal area (m²/ha)".
func (q Quantity) Label() string {
	if q.Unit == "" {
		return q.Name
	}
	return q.Name + " (" + q.Unit + ")"
}

// Title is as in "Basal area".
func (q Quantity) Title() string { return Capitalised(q.Name) }

// Of is as in "21.4 m²/ha".
func (q Quantity) Of(value float64) string {
	return strings.TrimSpace(Rounded(value, 3) + " " + q.Unit)
}

// Capitalised has words begin a sentence.
func Capitalised(words string) string {
	first, size := utf8.DecodeRuneInString(words)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + words[size:]
}

// List joins words as in "oak, ash and elm", and counts those past the first few.
func List(words []string) string {
	const most = 6
	if len(words) > most {
		words = append(words[:most-1:most-1], Counted(len(words)-most+1, "other"))
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

// Shorten cuts a label that is too long for a picture's legend.
func Shorten(label string) string { return shorten(label, 36) }

func shorten(label string, mostLetters int) string {
	if letters := []rune(label); len(letters) > mostLetters {
		return string(letters[:mostLetters-1]) + "…"
	}
	return label
}
