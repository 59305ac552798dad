package gpu

import (
	"strings"
	"testing"

	"github.com/weald-sim/weald/gpu/internal/vk"
)

func TestOnlyTheGPUsThatWereGivenAreUsable(t *testing.T) {
	// Each is named by the number that its vendor's tools give it.
	machine := []vk.Info{
		{Name: "n2", Vendor: nvidia, Kind: vk.Discrete, Bus: "00000001:03:00.0", UUID: "ab12cd34-0"},
		{Name: "intel", Vendor: intel, Kind: vk.Integrated, Bus: "00000000:00:02.0", UUID: "86800000-0"},
		{Name: "n0", Vendor: nvidia, Kind: vk.Discrete, Bus: "00000000:1a:00.0", UUID: "ab98cd34-0"},
		{Name: "a0", Vendor: amd, Kind: vk.Discrete, Bus: "00000000:05:00.0", UUID: "00000000-5"},
		{Name: "a0", Vendor: amd, Kind: vk.Discrete, Bus: "00000000:05:00.0", UUID: "00000000-6"},
		{Name: "a1", Vendor: amd, Kind: vk.Discrete, Bus: "00000000:06:00.0", UUID: "00000000-7"},
		{Name: "n1", Vendor: nvidia, Kind: vk.Discrete, Bus: "00000000:b2:00.0", UUID: "77777777-0"},
		{Name: "soft"},
	}
	for variables, want := range map[string]string{
		"":                                "n2 intel n0 a0 a0 a1 n1 soft",
		"CUDA_VISIBLE_DEVICES=0":          "n0 soft",
		"CUDA_VISIBLE_DEVICES=2,1":        "n2 n1 soft",
		"CUDA_VISIBLE_DEVICES=0,2,-1,1":   "n2 n0 soft",
		"CUDA_VISIBLE_DEVICES=":           "soft",
		"CUDA_VISIBLE_DEVICES=NoDevFiles": "soft",
		"CUDA_VISIBLE_DEVICES=3":          "soft",
		"CUDA_VISIBLE_DEVICES=GPU-AB12,GPU-77777777-0":              "n2 n1 soft",
		"CUDA_VISIBLE_DEVICES=GPU-ab":                               "soft",
		"ROCR_VISIBLE_DEVICES=1":                                    "a1 soft",
		"CUDA_VISIBLE_DEVICES=1 ROCR_VISIBLE_DEVICES=0":             "a0 a0 n1 soft",
		"SLURMD_NODENAME=a":                                         "soft",
		"SLURMD_NODENAME=a CUDA_VISIBLE_DEVICES=1":                  "n1 soft",
		"SLURMD_NODENAME=a SLURM_GPUS_ON_NODE=1 ZE_AFFINITY_MASK=0": "intel soft",
	} {
		lookUp := func(name string) (string, bool) {
			_, rest, set := strings.Cut(variables, name+"=")
			value, _, _ := strings.Cut(rest, " ")
			return value, set
		}
		var given []string
		for _, device := range machine {
			if whyNotGiven(device, machine, lookUp) == "" {
				given = append(given, device.Name)
			}
		}
		if got := strings.Join(given, " "); got != want {
			t.Errorf("%s: got %s, want %s", variables, got, want)
		}
	}
	if unordered := []vk.Info{{Vendor: nvidia, UUID: "a"}, {Vendor: nvidia, UUID: "b"}}; listed("0", nvidia, unordered) != nil || listed("0", nvidia, unordered[:1]) == nil {
		t.Error("without places on the bus, a number can name only a lone GPU")
	}
}

func TestEachDeviceHasAUUID(t *testing.T) {
	found, _ := vk.List()
	for _, device := range found {
		if device.Problem == "" && strings.Trim(device.UUID, "0-") == "" {
			t.Errorf("%+v has none", device)
		}
	}
}
