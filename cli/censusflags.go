package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/census"
)

// censusFlags are those of the commands that follow stems from census to census.
type censusFlags struct {
	*stemFlags
	columns files.CensusOptions
	follow  census.Options
	limits  numberList
	apart   string
}

func addCensusFlags(command *cobra.Command) *censusFlags {
	f, flags := &censusFlags{limits: numberList{form: "least,most"}}, command.Flags()
	flags.StringVar(&f.apart, "census", "", "for censuses that share a file, what tells them apart, as `COLUMN=FIRST,SECOND`")
	flags.StringVar(&f.columns.Date, "date", "", "the `column` of dates or years (default: by its usual names)")
	flags.Float64SliceVar(&f.follow.Years, "years", nil, "the `years` from each census to the next, in place of dates")
	flags.Lookup("years").DefValue = ""
	flags.StringVar(&f.columns.HOM, "hom", "", "the `column` of heights of measurement (default: by its usual names)")
	flags.Var(&f.limits, "growth-limits", "set aside growth beyond these mm a year (default -2,25, or wider for short intervals and fast species)")
	flags.StringVar(&f.follow.Unlisted, "unlisted", "", "the fate of a stem that the next census lacks: `dead|unknown` (default: dead, unless that census lists its dead)")
	f.stemFlags = addStemFlags(command, files.StandRoles...)
	return f
}

// intervals reads censuses, and follows their stems. It prints what it has read and set aside.
func (f *censusFlags) intervals(command *cobra.Command, paths []string) ([]*census.Interval, error) {
	var conditions []string
	if column, values, ok := strings.Cut(f.apart, "="); ok {
		for value := range strings.SplitSeq(values, ",") {
			conditions = append(conditions, column+"="+value)
		}
	}
	if len(paths) == 1 && conditions != nil {
		paths = slices.Repeat(paths, len(conditions))
	}
	switch {
	case f.apart != "" && (len(conditions) < 2 || len(conditions) != len(paths)):
		return nil, fmt.Errorf("--census is %q, but must give a column and its value in each census, as in year=2008,2013", f.apart)
	case len(paths) < 2:
		return nil, fmt.Errorf("two censuses are needed: name another file, or if %s has several, tell them apart as in --census year=2008,2013", paths[0])
	}
	censuses := make([]*files.Census, len(paths))
	for i, path := range paths {
		reader := *f.stemFlags
		if conditions != nil {
			reader.options.Where = append(slices.Clone(reader.options.Where), conditions[i])
		}
		stems, err := reader.load(command, path, files.StandRoles...)
		if err != nil {
			return nil, err
		}
		if censuses[i], err = stems.Census(f.columns); err != nil {
			return nil, err
		}
		printNotes(command, censuses[i].Notes...)
	}
	for _, limit := range f.limits.values {
		f.follow.GrowthLimits = append(f.follow.GrowthLimits, limit/10)
	}
	intervals, err := census.Follow(censuses, f.follow)
	for _, v := range intervals {
		printNotes(command, v.Notes...)
	}
	for _, omission := range census.SetAside(intervals...) {
		printNotes(command, omission.String())
	}
	return intervals, err
}
