package gpu

import (
	"slices"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/gpu/internal/vk"
)

// The vendors' PCI ids.
const nvidia, amd, intel = 0x10de, 0x1002, 0x8086

// listVariables are where users and schedulers list the GPUs that a process may use. Vulkan's drivers ignore them.
var listVariables = []struct {
	vendor uint32
	name   string
}{{nvidia, "CUDA_VISIBLE_DEVICES"}, {amd, "ROCR_VISIBLE_DEVICES"}, {intel, "ZE_AFFINITY_MASK"}}

// whyNotGiven is empty for a device that the process may use. Once any GPUs are listed, those of other vendors are not given either.
func whyNotGiven(device vk.Info, all []vk.Info, lookUp func(string) (string, bool)) (why string) {
	if device.Kind == vk.Software {
		return ""
	}
	isSet := func(name string) bool {
		_, set := lookUp(name)
		return set
	}
	if isSet("SLURMD_NODENAME") && !slices.ContainsFunc([]string{"SLURM_GPUS_ON_NODE", "SLURM_JOB_GPUS", "SLURM_STEP_GPUS"}, isSet) {
		why = "the Slurm job was given no GPU: ask for one with --gpus, or where Slurm does not manage them, list it in a variable such as CUDA_VISIBLE_DEVICES"
	}
	for _, v := range listVariables {
		list, set := lookUp(v.name)
		if !set {
			continue
		}
		why = v.name + "=" + list + " leaves it out"
		if v.vendor != device.Vendor {
			continue
		}
		if slices.ContainsFunc(listed(list, v.vendor, all), func(d vk.Info) bool { return sameGPU(d, device) }) {
			return ""
		}
		return why
	}
	return why
}

// listed reads a list of numbers or beginnings of UUIDs. As in CUDA, it ends at the first entry that names no one GPU.
// The numbers count a vendor's GPUs along the PCI bus, which is not Vulkan's order.
func listed(list string, vendor uint32, all []vk.Info) (given []vk.Info) {
	own := slices.DeleteFunc(slices.Clone(all), func(d vk.Info) bool { return d.Vendor != vendor })
	slices.SortStableFunc(own, func(a, b vk.Info) int { return strings.Compare(a.Bus, b.Bus) })
	own = slices.CompactFunc(own, sameGPU)
	ordered := len(own) == 1 || len(own) > 1 && own[0].Bus != ""
	for entry := range strings.SplitSeq(strings.ToLower(list), ",") {
		entry = strings.TrimSpace(entry)
		var named []vk.Info
		if number, err := strconv.Atoi(entry); err == nil && ordered && number >= 0 && number < len(own) {
			named = own[number : number+1]
		} else if kind, start, _ := strings.Cut(entry, "-"); (kind == "gpu" || kind == "mig") && start != "" {
			named = slices.DeleteFunc(slices.Clone(own), func(d vk.Info) bool { return !strings.HasPrefix(d.UUID, start) })
		}
		if len(named) != 1 {
			break
		}
		given = append(given, named[0])
	}
	return given
}

// sameGPU allows for a GPU that two drivers each offer.
func sameGPU(a, b vk.Info) bool { return a.Bus == b.Bus && (a.Bus != "" || a.UUID == b.UUID) }
