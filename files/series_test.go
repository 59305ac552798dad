package files_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models/woodland"
)

// yearlyOf returns the temperatures of a run of two years, from the file "series" in the present folder.
func yearlyOf(settings ...string) ([]float32, error) {
	s, err := files.LoadScenario("five-trees", append([]string{"steps=2", "environment.temperature.series=series"}, settings...)...)
	if err != nil {
		return nil, err
	}
	return s.Settings.(*woodland.Config).Environment.Temperature.Yearly[:s.Steps], nil
}

var advisedSetting = regexp.MustCompile(`(environment\.[a-z_.]+) = ("[^"]*"|\d+)`)

// These made-up tables are laid out as weather services lay theirs out. Each gives 0.9 and -1, after so many refusals whose advice is followed.
func TestSeriesAsTheyArePublished(t *testing.T) {
	t.Chdir(t.TempDir())
	for table, refusals := range map[string]int{
		"Time,Anomaly (deg C)\n2019,0.9\n2020,-1.0\n2021,0.8\n":                                                                                            0,
		"Year,Annual\n2019,0.9\n2020,-1\n2022,***\n":                                                                                                       0,
		"Source,Year,Mean\nA,2021,-999\nA,2020,-1\nA,2019,0.9\nA,2019,0.9\n":                                                                               0,
		"When;T\n2019;0,9\n2020;-1\n\n1961-1990;0,1\nSource: ours; all; of it\n":                                                                           0,
		",date,t\n0,2019-12-31,0.9\n1,2020-12-31,-1\n":                                                                                                     0,
		"Day,t\n31.12.2019,0.9\n31.12.2020,-1\n":                                                                                                           0,
		"# The mean for each year\n# year anomaly\n2019.5 0.9\n2020.5 -1\n":                                                                                0,
		"---------\n  Annual\n Year  Anomaly\n---------\n 2019  0.9\n Year  Anomaly\n 2020*  -1\n":                                                         0,
		"Somewhere, January-December\nUnits: Degrees Celsius\nMissing: -99\nDate,Value\n201912,0.9\n202012,-1\n202112,-99\n":                               0,
		"Global Means\nYear,Jan,Feb,J-D,D-N\n2018,.1,.1,***,***\n2019,-.19,.2,.9,.8\n2020,.1,.2,-1.00,.7\n2021,.3,***,***,***\n":                           2,
		"Time,Anomaly (deg C),Lower limit (2.5%),Upper limit (97.5%)\n2019,0.9,0.8,1\n2020,-1,-2,0\n":                                                      1,
		"Source,Year,Mean\nA,2020,-1\nB,2020,5\nA,2019,0.9\nB,2019,4\n":                                                                                    1,
		"Entity,Code,Year,Element,t\n\"Isle, North\",N,2019,mean,0.9\nSouth,S,2019,mean,3\n\"Isle, North\",N,2020,mean,-1\n\"Isle, North\",N,2020,max,4\n": 2,
		"Gebietsmittel, erstellt am: 20220602\nJahr;Jahr;Nord;Süd;\n2019;year;   0.90;   3.02;\n2020;year;  -1.00;  11.06;\n":                              1,
		"% One value a year\n%\n% Year, Annual Anomaly, Annual Unc.\n \n  2019   0.900   0.170\n  2020  -1.000     NaN\n":                                  1,
		"Mean for each year\nyear  jan  feb   win   ann\n2019  5.0  4.2   ---  0.90\n2020  2.0  4.2  3.14 -1.00\n2021  3.7       5.46      \n":             1,
		"t,elapsed\n0.9,1\n-1,2\n": 1,
	} {
		putFile(t, "series", table)
		var settings []string
		got, err := yearlyOf()
		for err != nil && len(settings) < refusals && advisedSetting.MatchString(err.Error()) {
			advice := advisedSetting.FindStringSubmatch(err.Error())
			settings = append(settings, advice[1]+"="+advice[2])
			got, err = yearlyOf(settings...)
		}
		if err != nil || len(settings) != refusals || !slices.Equal(got, []float32{0.9, -1}) {
			t.Errorf("%q with %q gave %v: %v", table, settings, got, err)
		}
	}
}

func TestASeriesThatCouldBeMisreadIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	for table, want := range map[string]string{
		"2018,0.5\n2019,0.9\n2020,1\n":                       "has no header",
		"year,t\n2O18,0.5\n2019,0.9\n2020,1\n":               `line 2: "2O18" in column "year" is not a year`,
		"year,t\n2019,0.9\n2020,999.9\n":                     "line 3: t is 999.9, which weather records write for a missing value. Fill it in, or end before it with steps = 1",
		"year,t\n2019,0,9\n2020,1\n2021,1\n":                 "line 2 has too many or too few cells",
		"site,year,t\nA,2019,0,9\nA,2020,1\nA,2021,1\n":      "has a gap in 2019",
		"year,t\n2019,1\n2019,2\n2020,1\n":                   "in line 2 and line 3: remove one",
		"time,t\n2019-01,1\n2019-02,2\n":                     "parts of the year",
		"year,month,temperature\n2019,1,1\n2019,2,2\n":       "parts of the year",
		"year,temperature,temperature\n2019,1,2\n2020,1,2\n": "2 columns called",
		"year,t\n2019,\"1,234\"\n2020,1.5\n":                 "decimals or thousands",
	} {
		putFile(t, "series", table)
		if got, err := yearlyOf(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v: %v, want %q", table, got, err, want)
		}
	}
}

func TestASeriesInOneOfAWorkbooksSheets(t *testing.T) {
	t.Chdir(t.TempDir())
	book := excelize.NewFile()
	for i, name := range []string{"Coast", "Hill"} {
		_, _ = book.NewSheet(name)
		_, _ = book.SetSheetRow(name, "A1", &[]string{"Year", "T"}), book.SetSheetRow(name, "A2", &[]int{2019, 9 - i})
	}
	contents, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	putFile(t, "series", contents.String())
	if _, err := yearlyOf("steps=1"); err == nil || !strings.Contains(err.Error(), `environment.temperature.sheet = "Coast"`) {
		t.Errorf("got %v", err)
	}
	if got, err := yearlyOf("steps=1", "environment.temperature.sheet=Hill"); err != nil || got[0] != 8 {
		t.Errorf("got %v: %v", got, err)
	}
}
