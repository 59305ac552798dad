package files

import (
	"bytes"
	"io"
	"strconv"

	"github.com/weald-sim/weald/models"
)

// AccountsHeader is the first line of a CSV table for [AppendAccounts].
const AccountsHeader = "step,species,item,cause,stems,stems_ha,basal_area_m2_ha,volume_m3_ha,carbon_t_ha\n"

// AppendAccounts appends a line for each of a step's accounts, with all the digits that they need to balance.
func AppendAccounts(table []byte, step int, accounts []models.Account) []byte {
	for _, a := range accounts {
		table = strconv.AppendInt(table, int64(step), 10)
		for _, text := range []string{a.Species, a.Item, a.Cause} {
			table = AppendText(append(table, ','), text)
		}
		table = appendInt(append(table, ','), int64(a.Stems))
		for _, value := range []float64{a.StemsPerHectare, a.BasalAreaPerHectare, a.VolumePerHectare, a.CarbonPerHectare} {
			table = appendReal(append(table, ','), value, 'g', -1, 64)
		}
		table = append(table, '\n')
	}
	return table
}

// StepListingHeader returns the first line of a CSV table for [WriteStepListing].
func StepListingHeader(listing models.Listing) string {
	return "step," + string(listingHeader(listing))
}

// WriteStepListing writes a listing's rows, each after a step. Ranks call it as they do [WriteListing].
func WriteStepListing(w io.Writer, step int, listing models.Listing, labels ...Label) error {
	return writeLines(w, strconv.Itoa(step)+",", listing, labels)
}

// WidenSummary gives a summary from an earlier release the columns that have since been added at its end, with empty cells.
func WidenSummary(summary []byte, model models.Model) []byte {
	header := SummaryHeader(model)
	old, rows, _ := bytes.Cut(summary, []byte("\n"))
	added, grown := bytes.CutPrefix(header, append(bytes.Clone(old), ','))
	if !grown {
		return summary
	}
	padding := append(bytes.Repeat([]byte(","), 1+bytes.Count(added, []byte(","))), '\n')
	return append(header, bytes.ReplaceAll(rows, []byte("\n"), padding)...)
}
