package cli

import (
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/internal/launch"
)

// hardwareFlags gives a command the flags that choose what it runs on. The
// result is filled in when the command line is parsed; the engine checks it.
func hardwareFlags(cmd *cobra.Command) *engine.Hardware {
	hardware, flags := &engine.Hardware{}, cmd.Flags()
	flags.StringVar((*string)(&hardware.Backend), "backend", string(engine.Auto), "run on `auto|cpu|gpu`; results are the same on all")
	tuningFlags(cmd, hardware)
	cmd.PreRun = func(*cobra.Command, []string) {
		hardware.HostMemory = launch.Allotted().Memory
		joinTeam(cmd, hardware)
		if hostOf(cmd) == nil {
			// Reading, drawing and writing keep to --threads too. The engine refuses a number beyond reason.
			runtime.GOMAXPROCS(min(hardware.Threads, runtime.NumCPU()))
		}
	}
	return hardware
}

// tuningFlags are the hardware flags other than --backend.
func tuningFlags(cmd *cobra.Command, hardware *engine.Hardware) {
	flags := cmd.Flags()
	flags.StringVar(&hardware.Device, "device", "", "the Vulkan device's `number` or a part of its name (default: the best)")
	flags.IntVar(&hardware.Threads, "threads", 0, "use `N` threads on the CPU (default: one for each core that it was given)")
	flags.IntVar(&hardware.Segments, "segments", 0, "divide the world into `D` x D segments (default: the engine chooses)")
	gigabytesFlag(cmd, &hardware.MemoryLimit, 1e-3, "memory", "keep the tables and fields within `GB` of memory (default: what it was given)")
}

func gigabytesFlag(cmd *cobra.Command, bytes *int64, least float64, name, usage string) {
	cmd.Flags().Func(name, usage, func(text string) error {
		gigabytes, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(text), "B"), "G"), 64)
		if err != nil || !(gigabytes >= least && gigabytes <= 1e9) {
			return errors.New("it must be a number of gigabytes, such as 0.5 or 16")
		}
		*bytes = int64(gigabytes * 1e9)
		return nil
	})
}

func devicesCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "devices",
		Short:   "List what Weald can run on",
		Example: "  weald devices",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			devices, noVulkan := engine.Devices()
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "DEVICE\tMEMORY\tCHOOSE IT WITH")
			for _, device := range devices {
				fmt.Fprintf(table, "%s\t%.1f GiB\t%s\n", device.Choice, float64(device.Memory)/(1<<30), howToChoose(device))
			}
			if noVulkan != nil {
				fmt.Fprintf(table, "\nNo Vulkan device: %v\n", noVulkan)
			}
			return table.Flush()
		},
	}
}

func howToChoose(device engine.Device) string {
	switch {
	case device.Problem != "":
		return "cannot be used: " + device.Problem
	case device.Backend == engine.GPU:
		return "--backend gpu --device " + device.Hardware.Device
	}
	return "--backend cpu, with WEALD_ISA=" + device.ISA
}
