// Whole times two builds of weald run outside their steps, turn by turn, and prints the ratio.
//
//	whole [-rounds N] EARLIER PRESENT [FLAG OF RUN...]
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/weald-sim/weald/internal/run"
)

// timing is one run's, in seconds.
type timing struct {
	whole, steps, cpu float64
	// bytesPerRow is the peak of resident memory for each plant or seed at the end.
	bytesPerRow float64
}

func (t timing) outside() float64 { return t.whole - t.steps }

func (t timing) String() string {
	return fmt.Sprintf("%.2f s outside the steps, %.2f s in them, %.1f s of CPU in all, %.0f bytes a plant or seed", t.outside(), t.steps, t.cpu, t.bytesPerRow)
}

func main() {
	rounds := flag.Int("rounds", 3, "run each build `N` times, and take the median round")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() < 2 || *rounds < 1 {
		log.Fatal("usage: whole [-rounds N] EARLIER PRESENT [FLAG OF RUN...]")
	}
	var ratios []float64
	for range *rounds {
		earlier, earlierErr := timeRun(flag.Arg(0), flag.Args()[2:])
		present, presentErr := timeRun(flag.Arg(1), flag.Args()[2:])
		if err := cmp.Or(earlierErr, presentErr); err != nil {
			log.Fatal(err)
		}
		ratios = append(ratios, earlier.outside()/present.outside())
		fmt.Printf("earlier: %s\npresent: %s\n", earlier, present)
	}
	slices.Sort(ratios)
	fmt.Printf("Outside its steps it is %.2f times as fast (rounds: %.2f).\n", ratios[len(ratios)/2], ratios)
}

func timeRun(weald string, flags []string) (t timing, err error) {
	folder, err := os.MkdirTemp("", "weald-whole-")
	if err != nil {
		return t, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	command, began := exec.Command(weald, append([]string{"run", "--out", folder}, flags...)...), time.Now()
	if output, err := command.CombinedOutput(); err != nil {
		return t, fmt.Errorf("%s: %w\n%s", weald, err, output)
	}
	t.whole, t.cpu = time.Since(began).Seconds(), (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds()
	text, err := os.ReadFile(filepath.Join(folder, "run.json"))
	if err != nil {
		return t, err
	}
	var record run.Record
	err = json.Unmarshal(text, &record)
	t.steps, t.bytesPerRow = record.Seconds, peakBytes(command.ProcessState)/float64(record.Plants+record.Seeds)
	return t, err
}
