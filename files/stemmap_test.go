package files

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/weald-sim/weald/models/stand"
)

var allRoles = []Role{RoleDBH, RoleHeight, RoleCrownRadius, RoleCrownBase, RoleSpecies, RoleTree}

func readStems(text string, options StemOptions) (*StemMap, error) {
	options.Want = allRoles
	return ReadStemMap(strings.NewReader(text), "plot.csv", options)
}

func mustReadStems(t *testing.T, text string, options StemOptions) *StemMap {
	t.Helper()
	m, err := readStems(text, options)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func csvOf(t *testing.T, m *StemMap, results ...stand.Result) string {
	t.Helper()
	var out strings.Builder
	if err := m.WriteCSV(&out, results...); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestSavedAnyWayAFileGivesWhatACleanOneGives(t *testing.T) {
	const clean = "tag,x,y,DBH (cm),species,lean\n007,-1.5,1200.25,20.5,Föhre,0.5\n008,3,4,NA,Lärche,\n"
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	encode := func(e encoding.Encoding) string {
		text, _ := e.NewEncoder().String(clean)
		return text
	}
	for name, text := range map[string]string{
		"clean":           clean,
		"tabs":            replace(",", "\t"),
		"decimal commas":  replace(",", ";", ".", ","),
		"thousands":       strings.Replace(replace(",", ";", ".", ","), "1200", "1.200", 1),
		"quoted":          replace("1200.25", `"1,200.25"`, "007", `"007"`),
		"padded":          replace(",", " , "),
		"minus sign":      replace("-", "−"),
		"windows":         replace("\n", "\r\n"),
		"macintosh":       replace("\n", "\r"),
		"title":           "sep=,\nPlot 7, \"north, x and y in m\n\n" + clean,
		"empty rows":      replace("\n", "\n,,,\n\n# checked\n"),
		"empty columns":   ",,\n," + replace("\n", ",,\n,"),
		"short row":       strings.TrimSuffix(clean, ",\n"),
		"byte-order mark": encode(unicode.UTF8BOM),
		"utf-16le":        encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"utf-16be":        encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"windows-1252":    encode(charmap.Windows1252),
		"late accents":    replace("lean\n", "lean"+strings.Repeat("\n", 2000)),
	} {
		t.Run(name, func(t *testing.T) {
			m := mustReadStems(t, text, StemOptions{})
			if got := fmt.Sprint(m.X, m.Y, m.DBH, m.SpeciesNames); got != "[-1.5 3] [1200.25 4] [20.5 NaN] [Föhre Lärche]" {
				t.Errorf("read %s", got)
			}
			if got := csvOf(t, m); got != clean {
				t.Errorf("wrote\n%s", got)
			}
		})
	}
}

func TestUnitsComeFromTheHeader(t *testing.T) {
	for header, want := range map[string]string{
		"gx,gy,dbh_mm,Height (m),crown_radius":              "[10] [1] [10] [10]",
		"Easting,Northing,DBH..m.,H [ft],crown width m":     "[10] [1000] [3.048] [5]",
		"X (cm),Y (cm),Diameter in inches,ht_m,crown.rad.m": "[0.1] [25.4] [10] [10]",
	} {
		m := mustReadStems(t, header+"\n10,10,10,10,10\n", StemOptions{})
		if got := fmt.Sprintf("%.6g %.6g %.6g %.6g", m.X, m.DBH, m.Height, m.CrownRadius); got != want || m.NeedDBHUnit() != nil {
			t.Errorf("%s: got %s, want %s", header, got, want)
		}
	}
}

func TestUnitsComeFromARowOfThemOrFromFlags(t *testing.T) {
	for _, c := range []struct {
		text    string
		options StemOptions
		want    string
	}{
		{"tag,x,y,dbh,ht,hcb\n-,[ft],[ft],inches,(ft),\n7,10,10,10,10,10\n", StemOptions{}, "[3.048] [25.4] [3.048] [3.048]"},
		{"x,y,dbh,ht,htlc\n10,10,10,10,10\n", StemOptions{DBHUnit: "in", Units: map[Role]string{RoleHeight: "ft"}}, "[10] [25.4] [3.048] [3.048]"},
		{"x,y,dbh_cm,heightFt,cbh\n10,10,10,10,5\n", StemOptions{}, "[10] [10] [3.048] [1.524]"},
		{"x,y,dbh_cm,height,cbh\n10,10,10,10,31\n", StemOptions{}, "[10] [10] [10] []"},
		{"Azimut (gon),Distanz (cm),dbh_cm\n100,250,10\n", StemOptions{}, "[2.5] [10] [] []"},
	} {
		m := mustReadStems(t, c.text, c.options)
		if got := fmt.Sprintf("%.6g %.6g %.6g %.6g", m.X, m.DBH, m.Height, m.CrownBase); got != c.want {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestWhatIsAmbiguousIsRefusedUntilAnOptionSettlesIt(t *testing.T) {
	for _, c := range []struct {
		text, message string
		settled       StemOptions
		wantX         []float64
	}{
		{"x,gx,y\n1,2,3\n", `both "x" and "gx" could be the x column: choose with --x`, StemOptions{Columns: map[Role]string{RoleX: "GX"}}, []float64{2}},
		{"Plot 7\na,b\n1,2\n", `no x column among "a", "b": name it with --x`, StemOptions{Columns: map[Role]string{RoleX: "b", RoleY: "a"}}, []float64{2}},
		{"lon,lat\n9,49\n", "line 2: (9, 49) looks like degrees", StemOptions{XYUnit: "m"}, []float64{9}},
		{"x,y\n9.9301,49.7801\n9.9302,49.7803\n", "need projecting", StemOptions{XYUnit: "m"}, []float64{9.9301, 9.9302}},
		{"x,y,Plot\n1,1,a\n2,2,b\n", `line 3: "b" in column "Plot" follows "a"`, StemOptions{Where: []string{"plot=b"}}, []float64{2}},
		{"x,y,census\n1,1,1\n2,2,2\n", `--where "census=1"`, StemOptions{OneStand: true}, []float64{1, 2}},
		{"x,y,status\n1,1,A\n\n2,2,Q\n", `line 4: "Q" in column "status" is an unknown status: pass --alive`, StemOptions{Dead: []string{"q"}}, []float64{1, 2}},
		{"x,y,dbh\n1,1,-999\n", "--missing=-999", StemOptions{Missing: []string{"-999"}}, []float64{1}},
		{"x,y\n\"1,234\",1\n", `line 2: "1,234" could have decimals or thousands`, StemOptions{Decimal: DecimalPoint}, []float64{1234}},
		{"x;y\n1.234;1,5\n", "--decimal", StemOptions{Decimal: DecimalComma}, []float64{1234}},
	} {
		if _, err := readStems(c.text, StemOptions{}); err == nil || !strings.Contains(err.Error(), c.message) {
			t.Errorf("%q: got error %v, want %s", c.text, err, c.message)
		}
		if m := mustReadStems(t, c.text, c.settled); !slices.Equal(m.X, c.wantX) {
			t.Errorf("%q: x is %v, want %v", c.text, m.X, c.wantX)
		}
	}
}

func TestBadFilesAreRefusedWithTheCause(t *testing.T) {
	for text, message := range map[string]string{
		"":                           "empty",
		"x,y\n":                      "no rows",
		"x,y\n1,5,2,5\n":             "line 2 has 4 cells",
		"x y dbh\n1 2\n":             "line 2 has 2 cells",
		"x,y\n1,Inf\n":               "not a number",
		"x,y\n1,1e999\n":             "not a number",
		"x,y,n\n1,2,\"open\n3,4,a\n": "line 2: a cell opens with a quote",
		"x,y,x\n1,2,3\n":             "columns 1 and 3",
		"PK\x03\x04":                 "not a whole .xlsx",
		"PAR1 and no more":           "damaged",
		"x\x00,\x00y\x00":            "UTF-16",
	} {
		if _, err := readStems(text, StemOptions{}); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%q: got error %v, want %s", text, err, message)
		}
	}
}

func TestStatusesAndTreeIDs(t *testing.T) {
	m := mustReadStems(t, "x,y,tag,status\n0,0,7,A\n0,0,007,dead\n0,0,7,P\n0,0,,\n0,0,,alive\n50,0,007,G\n", StemOptions{})
	if got := fmt.Sprint(m.Tree, m.Absent); got != "[0 1 0 3 4 1] [false true true true false true]" {
		t.Errorf("got %s", got)
	}
	notes := strings.Join(m.Notes, "\n")
	for _, want := range []string{"3 rows left out as dead", "1 row left out for a missing status", "(from line 7) over 10 m"} {
		if !strings.Contains(notes, want) {
			t.Errorf("no %q in\n%s", want, notes)
		}
	}
}

func TestARowOfTotalsIsNoStem(t *testing.T) {
	for text, want := range map[string]int{"1,1,2\n2,3,4\nTotal:,4,6\n": 2, "sum,1,2\noak,3,4\nsum,4,6\n": 3} {
		if m := mustReadStems(t, "name,x,y\n"+text, StemOptions{}); m.count(m.Standing) != want {
			t.Errorf("%q has %d stems, want %d", text, m.count(m.Standing), want)
		}
	}
}

func TestWrittenTextStaysText(t *testing.T) {
	m := mustReadStems(t, "x;y;=n;count;codes\n-1,5;2;=1+1;5\" gap;3,4\n1;2;'@a;\"two\nlines\";A,B\n", StemOptions{})
	const want = "x,y,'=n,count_old,codes,count\n-1.5,2,'=1+1,\"5\"\" gap\",\"3,4\",0.2\n1,2,'@a,\"two\nlines\",\"A,B\",0.0\n"
	if got := csvOf(t, m, stand.Result{Name: "count", Values: []float32{0.2, 0}}); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func parquetSample(t testing.TB) []byte {
	type row struct {
		ID   uint64   `parquet:"id"`
		Tag  string   `parquet:"tag,dict"`
		X    float64  `parquet:"x"`
		Y    int64    `parquet:"y,decimal(3:12)"`
		DBH  *float32 `parquet:"dbh_cm,optional"`
		Date int32    `parquet:"date,date"`
	}
	var file bytes.Buffer
	rows := []row{{1 << 63, "007", 5544931.96, -1500, new(float32(20.1)), 365}, {2, "=a", 3, 4000, nil, 0}}
	if err := parquet.Write(&file, rows, parquet.MaxRowsPerRowGroup(1)); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestParquet(t *testing.T) {
	const want = "id,tag,x,y,dbh_cm,date\n9223372036854775808,007,5544931.96,-1.500,20.1,1971-01-01\n2,'=a,3,4.000,,1970-01-01\n"
	if got := csvOf(t, mustReadStems(t, string(parquetSample(t)), StemOptions{})); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestDamagedParquetIsReadOrRefused(t *testing.T) {
	sample, refused := parquetSample(t), 0
	for i := range sample {
		damaged := slices.Clone(sample)
		damaged[i] ^= 0xff
		if _, err := readStems(string(damaged), StemOptions{}); err != nil {
			refused++
		}
		if _, err := readStems(string(sample[:i]), StemOptions{}); err == nil {
			t.Errorf("the first %d bytes were read as a whole file", i)
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}

// FuzzStemMap checks that whatever is read can be written as strict CSV with no formula in it.
func FuzzStemMap(f *testing.F) {
	samples, _ := filepath.Glob("testdata/stems/*")
	for _, path := range samples {
		data, _ := os.ReadFile(path)
		f.Add(data)
	}
	f.Add(parquetSample(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := readStems(string(data), StemOptions{})
		if err != nil {
			return
		}
		rows, err := csv.NewReader(strings.NewReader(csvOf(t, m))).ReadAll()
		if err != nil || len(rows) != m.Len()+1 {
			t.Fatalf("%d stems were written as %d lines: %v", m.Len(), len(rows), err)
		}
		for _, cell := range slices.Concat(rows...) {
			if len(cell) > 1 && (cell[0] == '=' || cell[0] == '@') {
				t.Fatalf("wrote the formula %q", cell)
			}
		}
	})
}

func TestLongFilesKeepTheirOrderAndTheirFirstError(t *testing.T) {
	var text strings.Builder
	text.WriteString("x,y\n")
	for i := range 50_000 {
		fmt.Fprintf(&text, "%d,1\n", i)
	}
	if csvOf(t, mustReadStems(t, text.String(), StemOptions{})) != text.String() {
		t.Error("the rows changed")
	}
	damaged := strings.Replace(text.String(), "\n5000,", "\nfive,", 1) + "1,2,3\n"
	if _, err := readStems(damaged, StemOptions{}); err == nil || !strings.Contains(err.Error(), "line 5002") {
		t.Errorf("got %v, want an error for line 5002", err)
	}
}

func TestShortDecimalsAreReadExactly(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 100_000 {
		text := strconv.FormatFloat(math.Pow(10, 8*rng.Float64()-1), 'f', rng.IntN(8), 64)
		want, _ := strconv.ParseFloat(text, 64)
		if got, ok := shortDecimal(text); !ok || got != want {
			t.Fatalf("%s is read as %v", text, got)
		}
	}
}
