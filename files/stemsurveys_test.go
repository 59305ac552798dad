package files

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// madeTree is a tree of a made-up stand on a square hectare.
type madeTree struct {
	number    int
	x, y, dbh float64
}

// madeMap writes a header, and then what a function prints for each tree of each of some stands. A stand's seed gives its trees.
func madeMap(header string, trees int, seeds []uint64, row func(stand int, t madeTree, rng *rand.Rand) string) string {
	var text strings.Builder
	text.WriteString(header + "\n")
	noise := rand.New(rand.NewPCG(9, 9))
	for stand, seed := range seeds {
		rng := rand.New(rand.NewPCG(seed, 1))
		for number := range trees {
			text.WriteString(row(stand, madeTree{number + 1, 100 * rng.Float64(), 100 * rng.Float64(), 8 + 25*rng.ExpFloat64()}, noise) + "\n")
		}
	}
	return text.String()
}

func (t madeTree) String() string { return fmt.Sprintf("%.2f,%.2f,%.1f", t.x, t.y, t.dbh) }

func (t madeTree) grown(factor float64) madeTree { t.dbh *= factor; return t }

func (t madeTree) moved(x, y float64) madeTree { t.x, t.y = t.x+x, t.y+y; return t }

func (t madeTree) quadrat() string { return fmt.Sprintf("%02d%02d", int(t.x/20), int(t.y/20)) }

// stool prints a tree's stems, all on its spot, and each after its number.
func (t madeTree) stool(prefix string, stems int, rng *rand.Rand) string {
	var rows []string
	for stem := range stems {
		rows = append(rows, fmt.Sprint(prefix, t.number, ",", stem+1, ",", t.grown(0.3+rng.Float64())))
	}
	return strings.Join(rows, "\n")
}

type madeRow = func(int, madeTree, *rand.Rand) string

var once, twice, thrice, three = []uint64{1}, []uint64{1, 1}, []uint64{1, 1, 1}, []uint64{1, 2, 3}

func TestSeveralSurveysAreRefusedByTheirCells(t *testing.T) {
	for _, c := range []struct {
		name, header string
		seeds        []uint64
		row          madeRow
		where        string
	}{
		{"censuses", "Aufnahme,x,y,dbh_cm", thrice, func(s int, t madeTree, _ *rand.Rand) string {
			return fmt.Sprint("T", s, ",", t.grown(1+0.3*float64(s)))
		}, "Aufnahme=T0"},
		{"each tree's censuses together", "k,x,y,dbh_cm", once, func(_ int, t madeTree, _ *rand.Rand) string { return fmt.Sprint("1,", t, "\n2,", t.grown(1.05)) }, "k=1"},
		{"copies with new ids", "id,source,x,y,dbh_cm", twice, func(s int, t madeTree, _ *rand.Rand) string { return fmt.Sprint(t.number+s*1e6, ",f", s, ",", t) }, "source=f0"},
		{"dates", "tag,when,x,y,dbh_cm", twice, func(s int, t madeTree, rng *rand.Rand) string {
			return fmt.Sprintf("%d,%d/%d/%d,%v", t.number, 1+rng.IntN(12), 1+rng.IntN(28), 2008+5*s+rng.IntN(2), t.grown(1+0.1*float64(s)))
		}, "when=2008 when=2009"},
		{"mapped anew, with tags", "tag,wave,x,y,dbh_cm", twice, func(s int, t madeTree, rng *rand.Rand) string {
			return fmt.Sprint(t.number, ",", s, ",", t.moved(rng.Float64(), rng.Float64()))
		}, "wave=0"},
		{"mapped anew, with no ids", "year,x,y,dbh_cm", twice, func(s int, t madeTree, rng *rand.Rand) string {
			return fmt.Sprint(2010+10*s, ",", t.moved(0.1*rng.Float64(), 0.1*rng.Float64()))
		}, "year=2010"},
		{"censuses of trees with several stems", "c,tree,n,x,y,dbh_cm", twice, func(s int, t madeTree, rng *rand.Rand) string {
			return t.stool(fmt.Sprint(s, ","), 1+t.number%3/2, rng)
		}, "c=0"},
		{"ids that start again", "lieu,tree,x,y,dbh", three, func(s int, t madeTree, _ *rand.Rand) string { return fmt.Sprint("P", s, ",", t.number, ",", t) }, "lieu=P0"},
		{"ids of no usual name", "lieu,arbre,x,y,dbh", three, func(s int, t madeTree, _ *rand.Rand) string { return fmt.Sprint("P", s, ",", t.number, ",", t) }, "lieu=P0"},
		{"one planting grid", "trial,x,y,dbh", three, func(s int, t madeTree, _ *rand.Rand) string {
			t.x, t.y = float64(t.number%50), float64(t.number/50)
			return fmt.Sprint(s, ",", t)
		}, "trial=0"},
		{"quadrats with their own origins", "quadrat,x,y,dbh", once, func(_ int, t madeTree, _ *rand.Rand) string {
			return fmt.Sprint("q", t.number%25, ",", t.moved(-0.8*t.x, -0.8*t.y))
		}, "quadrat=q"},
		{"plots far apart", "plotID,x,y,dbh", three, func(s int, t madeTree, _ *rand.Rand) string {
			return fmt.Sprint(s, ",", t.moved(900*float64(s), 500*float64(s%2)))
		}, "plotID=0"},
	} {
		for _, trees := range []int{60, 9000} {
			text := madeMap(c.header, trees, c.seeds, c.row)
			_, err := readStems(text, StemOptions{})
			var where []string
			for _, match := range regexp.MustCompile(`--where "([^"]*)"`).FindAllStringSubmatch(fmt.Sprint(err), -1) {
				where = append(where, match[1])
			}
			if !strings.HasPrefix(strings.Join(where, " "), c.where) {
				t.Errorf("%s, %d trees: got %v, want --where %s", c.name, trees, err, c.where)
			} else if _, err := readStems(text, StemOptions{Where: where}); err != nil {
				t.Errorf("%s, %d trees: after the advice, %v", c.name, trees, err)
			}
		}
	}
}

func TestPiledStandsWithNothingInCommonAreRefusedByTheirWood(t *testing.T) {
	text := madeMap("ep,x,y,dbh_cm", 300, []uint64{1, 2, 3, 4, 5, 6}, func(s int, t madeTree, _ *rand.Rand) string { return fmt.Sprint(s, ",", t) })
	if _, err := readStems(text, StemOptions{}); err == nil || !strings.Contains(err.Error(), `--where "ep=0"`) {
		t.Errorf("got %v", err)
	}
}

func TestCopiesWithNoColumnToTellThemApart(t *testing.T) {
	bare := madeMap("x,y,dbh", 60, twice, func(_ int, t madeTree, _ *rand.Rand) string { return t.String() })
	if _, err := readStems(bare, StemOptions{}); err == nil || !strings.Contains(err.Error(), "--one-stand") {
		t.Errorf("got %v", err)
	}
	grown := madeMap("stemID,x,y,dbh", 60, twice, func(s int, t madeTree, _ *rand.Rand) string { return fmt.Sprint(t.number, ",", t.grown(float64(1+s))) })
	if _, err := readStems(grown, StemOptions{}); err == nil || !strings.Contains(err.Error(), "--one-stand") {
		t.Errorf("got %v", err)
	}
	mustReadStems(t, grown, StemOptions{OneStand: true})
	tagged := mustReadStems(t, madeMap("tag,x,y,dbh", 60, twice, func(_ int, t madeTree, _ *rand.Rand) string { return fmt.Sprint(t.number, ",", t) }), StemOptions{})
	if first, count := slices.Index(tagged.Absent, true), tagged.count(tagged.Standing); first != 60 || count != 60 {
		t.Errorf("%d stems count, and the first that does not is %d", count, first)
	}
}

func TestOneStandIsNotRefused(t *testing.T) {
	for _, c := range []struct {
		name, header string
		row          madeRow
	}{
		{"some trees with several stems", "tree,n,x,y,dbh_cm", func(_ int, t madeTree, rng *rand.Rand) string { return t.stool("", 1+t.number%5/3*rng.IntN(5), rng) }},
		{"coppice", "stool,k,x,y,dbh_cm", func(_ int, t madeTree, rng *rand.Rand) string { return t.stool("", 2+rng.IntN(4), rng) }},
		{"equal stems of one tree", "tree,x,y,dbh_cm", func(_ int, t madeTree, _ *rand.Rand) string {
			return fmt.Sprint(t.number, ",", t, "\n", t.number, ",", t.grown(float64(1+t.number%4)))
		}},
		{"a census of two years", "year,tree,stem,x,y,dbh_cm", func(_ int, t madeTree, rng *rand.Rand) string {
			return t.stool(fmt.Sprint(2008+rng.IntN(2), ","), 1+rng.IntN(2), rng)
		}},
		{"a census from west to east", "census_year,x,y,dbh_cm", func(_ int, t madeTree, _ *rand.Rand) string { return fmt.Sprint(2008+int(t.x/50), ",", t) }},
		{"quadrats and their parts", "quadrat,subquadrat,x,y,dbh_cm", func(_ int, t madeTree, _ *rand.Rand) string {
			return fmt.Sprint(t.quadrat(), ",", int(t.x/10)%2, "-", int(t.y/10)%2, ",", t)
		}},
		{"plots side by side", "plot,x,y,dbh_cm", func(_ int, t madeTree, _ *rand.Rand) string { return fmt.Sprint(int(t.x/50), "-", int(t.y/50), ",", t) }},
		{"coarse positions", "crew,class,x,y,dbh_cm", func(_ int, t madeTree, rng *rand.Rand) string {
			return fmt.Sprintf("%d,%c,%.0f,%.0f,%.0f", rng.IntN(3), 'A'+rng.IntN(5), t.x/3, t.y/3, t.dbh)
		}},
		{"row names from R", "X,x,y,dbh", func(_ int, t madeTree, _ *rand.Rand) string { return fmt.Sprint(t.number, ",", t) }},
		{"stems that differ in a size of no usual name", "tag,girth,x,y,height", func(_ int, t madeTree, _ *rand.Rand) string {
			return fmt.Sprint(t.number, ",50,", t, strings.Repeat(fmt.Sprint("\n", t.number, ",20,", t), t.number%5/4))
		}},
		{"two tables joined", "size_x,size_y,x,y,dbh", func(_ int, t madeTree, rng *rand.Rand) string {
			return fmt.Sprintf("%.0f,%.0f,%v", 10*t.dbh, 10*t.dbh+20*rng.Float64(), t)
		}},
		{"sorted by genus", "genus,tag,x,y,dbh_cm", func(_ int, t madeTree, _ *rand.Rand) string {
			return fmt.Sprint("g", min(t.number/20, 3), ",", t.number, ",", t)
		}},
		{"the same places in other terms", "lx,ly,NAD83_X,NAD83_Y,top_x,top_y,gx,gy,dbh", func(_ int, t madeTree, rng *rand.Rand) string {
			return fmt.Sprintf("%d,%d,%.2f,%.2f,%.1f,%.1f,%v", int(t.x)%20, int(t.y)%20, 7e5+0.6*t.x-0.8*t.y, 4e6+0.8*t.x+0.6*t.y, t.x+rng.Float64(), t.y+rng.Float64(), t)
		}},
	} {
		for _, trees := range []int{12, 60, 400, 9000} {
			if c.name == "plots side by side" && trees < 30 {
				continue
			}
			m, err := readStems(madeMap(c.header, trees, once, c.row), StemOptions{})
			if err != nil || slices.Contains(m.Absent, true) {
				t.Errorf("%s, %d trees: got %v, or lost a stem", c.name, trees, err)
			}
		}
	}
}

func TestIDsThatStartAgainInEachQuadratAreNotOneTree(t *testing.T) {
	counts := map[string]int{}
	m := mustReadStems(t, madeMap("q,tree,x,y,dbh", 300, once, func(_ int, t madeTree, _ *rand.Rand) string {
		counts[t.quadrat()]++
		row := fmt.Sprint(t.quadrat(), ",", counts[t.quadrat()], ",")
		return row + t.String() + "\n" + row + t.moved(0.2, 0).grown(0.5).String()
	}), StemOptions{})
	for stem, tree := range m.Tree {
		if int(tree) != stem&^1 {
			t.Fatalf("stem %d is of tree %d", stem, tree)
		}
	}
}
