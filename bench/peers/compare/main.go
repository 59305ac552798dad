// Compare times Weald and its peers side by side, on the same input and cores, and prints each ratio.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/weald-sim/weald/bench"
	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
)

var (
	drivers = flag.String("drivers", "bin/peers", "the folder with the peers' programs; those that are missing are left out")
	rows    = flag.Int("n", bench.StandardRows, "rows in each case")
	seed    = flag.Uint64("seed", 1, "seed of the rows")
	radius  = flag.Float64("radius", 0, "reach of Hegyi's or Canham's index, in place of each case's own")
	rounds  = flag.Int("rounds", 1, "how often to take turns; the round with the median ratio is printed")
	only    = flag.String("only", "", "a regular expression for the contests to run, matched against case/peer")
)

// contest pits some of Weald's hardware against a peer, at some tasks.
type contest struct {
	peer     string
	hardware engine.Hardware
	tasks    []bench.Task
}

var contests = []contest{
	{"celllist", engine.Hardware{Backend: engine.CPU}, []bench.Task{bench.Hegyi, bench.NCI, bench.Overlap}},
	{"celllist-avx2", engine.Hardware{Backend: engine.CPU, ISA: "avx2"}, []bench.Task{bench.Hegyi, bench.NCI}},
	{"nanoflann", engine.Hardware{Backend: engine.CPU}, []bench.Task{bench.Overlap}},
	{"embree", engine.Hardware{Backend: engine.CPU}, []bench.Task{bench.Sunlight}},
	{"celllist-cuda", engine.Hardware{Backend: engine.GPU}, []bench.Task{bench.Hegyi, bench.Overlap}},
}

const format = "%-8s %-9s %-14s %9v %9v %7v  %s\n"

func main() {
	flag.Parse()
	log.SetFlags(0)
	if err := compareAll(); err != nil {
		log.Fatal(err)
	}
}

func compareAll() error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "weald-peers")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // a leftover temporary folder harms nothing

	fmt.Printf(format, "case", "order", "peer", "peer ms", "Weald ms", "ratio", "Weald on")
	for _, c := range bench.Cases() {
		c.Radius = cmp.Or(*radius, c.Radius)
		running := slices.DeleteFunc(slices.Clone(contests), func(k contest) bool {
			_, missing := exec.LookPath(k.driver())
			return missing != nil || !slices.Contains(k.tasks, c.Task) || !wanted.MatchString(c.Name+"/"+k.peer)
		})
		for _, shuffled := range []bool{false, true} {
			if err := compare(c, shuffled, running, filepath.Join(dir, "rows.csv")); err != nil {
				return fmt.Errorf("%s: %w", c.Name, err)
			}
		}
	}
	return nil
}

type round struct {
	ours   bench.Result
	theirs float64
}

func (r round) ratio() float64 { return r.theirs / r.ours.Median }

func compare(c bench.Case, shuffled bool, running []contest, path string) error {
	if len(running) == 0 {
		return nil
	}
	workload, err := c.Generate(*rows, *seed, shuffled)
	if err != nil {
		return err
	}
	if err := files.WriteAtomically(path, func(w io.Writer) error { return workload.Write(w) }); err != nil {
		return err
	}
	for _, k := range running {
		played := make([]round, max(*rounds, 1))
		for i := range played {
			if played[i], err = k.play(workload, path); err != nil {
				return fmt.Errorf("%s: %w", k.peer, err)
			}
		}
		slices.SortFunc(played, func(a, b round) int { return cmp.Compare(a.ratio(), b.ratio()) })
		r := played[len(played)/2]
		fmt.Printf(format, c.Name, map[bool]string{false: "by place", true: "shuffled"}[shuffled], k.peer,
			fmt.Sprintf("%.3f", r.theirs), fmt.Sprintf("%.3f", r.ours.Median), fmt.Sprintf("%.2fx", r.ratio()), r.ours.Label())
	}
	return nil
}

func (k contest) driver() string { return filepath.Join(*drivers, k.peer) }

func (k contest) play(w bench.Workload, path string) (round, error) {
	command := exec.Command(k.driver(), map[bench.Task][]string{
		bench.Hegyi:    {"hegyi", path, fmt.Sprint(w.Radius)},
		bench.NCI:      {"nci", path, fmt.Sprint(w.Radius), fmt.Sprint(bench.Alpha), fmt.Sprint(bench.Beta)},
		bench.Overlap:  {"overlap", path},
		bench.Sunlight: {path, fmt.Sprint(w.Side), fmt.Sprint(w.Spacing)},
	}[w.Task]...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return round{}, err
	}
	var peer struct{ MS, Sum float64 }
	if err := json.Unmarshal(output, &peer); err != nil {
		return round{}, err
	}
	ours, err := w.Measure(context.Background(), k.hardware)
	const tolerance = 5e-4 // the peers hold positions in float32, and round loosely
	if err == nil && !(math.Abs(ours.Sum-peer.Sum) <= tolerance*math.Abs(peer.Sum)) {
		err = fmt.Errorf("its sum is %g, and Weald's %g", peer.Sum, ours.Sum)
	}
	return round{ours: ours, theirs: peer.MS}, err
}
