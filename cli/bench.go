package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/bench"
	"github.com/weald-sim/weald/bench/report"
	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
)

type benchOptions struct {
	hardware              engine.Hardware
	sizes                 []float64
	input, report         string
	radius, side, spacing float64
	seed                  uint64
	shuffled, json        bool
}

// benchBudget leaves a fifth of two minutes for what the suite cannot foresee.
const benchBudget = 90 * time.Second

func benchCommand() *cobra.Command {
	var o benchOptions
	cmd := &cobra.Command{
		Use:   "bench [CASE...]",
		Short: "Time every back end and instruction set, and check that they agree",
		Long: `Time sorting and one pass, as the median of five runs after a warm-up.

The cases are even, dense and clumped (Hegyi's index), nci (Canham's), mixed (crown overlap), and
leaves and crowns (sunlight). Without --n they run at 1,000 to 10,000,000 rows,
and a slow device skips the sizes that would take the whole past two minutes.`,
		Example: `  weald bench
  weald bench even --n 1000000 --shuffle --json
  weald bench dense --input plot.csv --radius 10 --backend cpu`,
		Args: cobra.ArbitraryArgs,
		RunE: profiled(o.run),
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&o.hardware.Backend), "backend", "all", "time `all|cpu|gpu`")
	tuningFlags(cmd, &o.hardware)
	flags.Float64SliceVar(&o.sizes, "n", nil, "numbers of `rows`, such as 1000,1e6, at the case's own density")
	flags.StringVar(&o.input, "input", "", "take the rows from a CSV `file`: x,y,dbh; for mixed x,y,crown_radius; for sunlight x,y,z,radius")
	flags.BoolVar(&o.shuffled, "shuffle", false, "generate the rows in random order, and not by place")
	flags.Uint64Var(&o.seed, "seed", 1, "seed of the generated rows")
	flags.Float64Var(&o.radius, "radius", 0, "reach of Hegyi's or Canham's index in `metres` (default: the case's)")
	flags.Float64Var(&o.side, "side", 0, "side in `metres` of the square that a million rows stand on, or that photons fall on with --input")
	flags.Float64Var(&o.spacing, "spacing", 0, "`metres` between photons (default: the case's)")
	flags.BoolVar(&o.json, "json", false, "print a line of JSON for each result")
	flags.StringVar(&o.report, "report", "", "write a page with plots to `file` (default: a new one, for a table of several sizes)")
	profileFlag(cmd)
	cmd.AddCommand(segmentsCommand(), topologyCommand())
	return cmd
}

func (o *benchOptions) run(cmd *cobra.Command, names []string) error {
	suite, err := o.suite(names)
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	var results []bench.Result
	var printing error
	err = suite.Run(cmd.Context(), func(r bench.Result) {
		switch results = append(results, r); {
		case o.json:
			printing = cmp.Or(printing, json.NewEncoder(out).Encode(r))
		case len(results) == 1:
			fmt.Fprint(out, bench.TableHeader(), r.TableRow())
		default:
			fmt.Fprint(out, r.TableRow())
		}
	})
	if err := cmp.Or(err, printing); err != nil {
		return err
	}

	if !o.json {
		fmt.Fprintln(out, "\nAt each size, all gave the same bits.")
		for _, line := range bench.Overtaking(results) {
			fmt.Fprintln(out, line)
		}
		if o.report == "" && len(suite.Sizes) > 1 {
			o.report = time.Now().Format("weald-bench-20060102-150405.html")
		}
	}
	if o.report == "" {
		return nil
	}
	if err := files.WriteAtomically(o.report, func(w io.Writer) error { return report.Write(w, results) }); err != nil {
		return err
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "Report:", o.report)
	return nil
}

func (o *benchOptions) suite(names []string) (suite bench.Suite, err error) {
	switch {
	case !(o.radius >= 0 && o.side >= 0 && o.spacing >= 0):
		return suite, errors.New("--radius, --side and --spacing must be positive")
	case o.input != "" && (len(names) != 1 || len(o.sizes) > 0 || o.shuffled):
		return suite, errors.New("--input takes one case, and neither --n nor --shuffle")
	case o.input != "":
		suite.Sizes, suite.Workload = []int{0}, o.readInput
	default:
		if suite.Sizes, err = rowCounts(o.sizes); err != nil {
			return suite, err
		}
		suite.Workload = func(c bench.Case, rows int) (bench.Workload, error) { return c.Generate(rows, o.seed, o.shuffled) }
		if len(o.sizes) == 0 {
			suite.Sizes, suite.Budget = bench.Sizes, benchBudget
		}
	}
	for _, name := range names {
		c, err := bench.FindCase(name)
		if err != nil {
			return suite, err
		}
		suite.Cases = append(suite.Cases, c)
	}
	if len(names) == 0 {
		suite.Cases = bench.Cases()
	}
	for i := range suite.Cases {
		c := &suite.Cases[i]
		c.Radius, c.Side, c.Spacing = cmp.Or(o.radius, c.Radius), cmp.Or(o.side, c.Side), cmp.Or(o.spacing, c.Spacing)
	}
	suite.Hardware, err = everyDevice(o.hardware)
	return suite, err
}

// rowCounts sorts the values of --n, which are floats so that they can be written like 1e6.
func rowCounts(sizes []float64) (counts []int, err error) {
	for _, rows := range slices.Sorted(slices.Values(sizes)) {
		if rows != float64(int32(rows)) {
			return nil, fmt.Errorf("--n is %g, which is no number of rows", rows)
		}
		counts = append(counts, int(rows))
	}
	return counts, nil
}

func (o *benchOptions) readInput(c bench.Case, _ int) (bench.Workload, error) {
	file, err := os.Open(o.input)
	if err != nil {
		return bench.Workload{}, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	workload, err := c.Read(file)
	if err != nil {
		return workload, fmt.Errorf("%s: %w", o.input, err)
	}
	return workload, nil
}

const allBackends engine.Backend = "all"

func checkBackends(flag engine.Backend) error {
	if flag != allBackends && flag != engine.CPU && flag != engine.GPU {
		return fmt.Errorf("--backend is %q, but must be all, cpu or gpu", flag)
	}
	return nil
}

// everyDevice lists the hardware that the flags allow, usually fastest first.
func everyDevice(flags engine.Hardware) ([]engine.Hardware, error) {
	if err := checkBackends(flags.Backend); err != nil {
		return nil, err
	}
	devices, _ := engine.Devices()
	var gpus, cpus, software []engine.Hardware
	for _, device := range slices.Backward(devices) {
		hardware := device.Hardware
		hardware.Threads, hardware.Segments = flags.Threads, flags.Segments
		switch {
		case device.Problem != "":
		case device.Software:
			software = append(software, hardware)
		case device.Backend == engine.GPU:
			gpus = append(gpus, hardware)
		default:
			cpus = append(cpus, hardware)
		}
	}
	// Where one device is named, or none is there, the engine picks it or says what is wrong.
	if flags.Device != "" || flags.Backend == engine.GPU && len(gpus)+len(software) == 0 {
		gpus, software = []engine.Hardware{{Backend: engine.GPU, Device: flags.Device, Segments: flags.Segments}}, nil
	}
	if os.Getenv("WEALD_ISA") != "" {
		cpus = []engine.Hardware{{Backend: engine.CPU, Threads: flags.Threads, Segments: flags.Segments}}
	}
	return slices.DeleteFunc(slices.Concat(gpus, cpus, software), func(h engine.Hardware) bool {
		return flags.Backend != allBackends && h.Backend != flags.Backend
	}), nil
}
