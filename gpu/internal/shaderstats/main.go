// Shaderstats counts the instructions and registers of the hot shaders for AMD, NVIDIA and Apple, with Mesa's compilers and no card.
// Nothing is run, so these are counts and not times. It runs in the root of the checkout.
//
// Usage: shaderstats MESA-FOLDER [SPIR-V FILE...]
package main

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/weald-sim/weald/gpu/internal/spirv"
	"github.com/weald-sim/weald/kernels/contract"
)

//go:embed compile.c.txt
var compilerSource string

// target is a GPU that one of Mesa's shims pretends to be, with the names of its driver's statistics.
type target struct{ name, shim, driver, setting, instructions, registers string }

var targets = []target{
	{"RDNA2", "amdgpu", "radeon", "AMDGPU_GPU_ID=navi21", "Instructions", "VGPRs"},
	{"Ampere", "nouveau", "nouveau", "NOUVEAU_CHIPSET=172", "Instruction count", "Number of GPRs"},
	{"M1", "asahi", "asahi", "", "Instructions", "GPRs"},
}

// hot lists kernels by the folder of their archive.
var hot = [][]string{
	{"gpu/shaders", "pack"},
	{"bench/compiled", "hegyi", "overlap", "sunlightBid"},
	{"kernels/compete/compiled", "NCI", "NCIInUnits"},
	{"models/woodland/compiled", "crowd", "meetCrowns", "catchPhotonsBid", "catchPhotonsPlace", "grow", "die"},
}

type module struct {
	name  string
	spirv []byte
	// isFitted is false for a file, whose addresses are counted as they are.
	isFitted bool
}

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: shaderstats MESA-FOLDER [SPIR-V FILE...]")
	}
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func run(mesa string, files []string) error {
	modules, err := readModules(files)
	if err != nil {
		return err
	}
	c, err := newCompiler(mesa)
	if err != nil {
		return err
	}
	defer os.RemoveAll(c.work) //nolint:errcheck // a leftover temporary folder harms nothing

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "Shader\t")
	for _, t := range targets {
		fmt.Fprintf(table, "%s instructions\tregisters\t", t.name)
	}
	fmt.Fprintln(table, "RDNA2: a visit\ta sift\ta chunk\ta strip\tonce\ta warp\t")
	packing := 0 // a search is charged for the dispatch that prepares its rows
	for _, m := range modules {
		fmt.Fprint(table, m.name, "\t")
		var loops loopCounts
		for i, t := range targets {
			statistics, assembly, err := c.compile(t, m)
			if err != nil {
				return fmt.Errorf("%s for %s: %w", m.name, t.name, err)
			}
			fmt.Fprint(table, statistics[t.instructions], "\t", statistics[t.registers], "\t")
			if i == 0 {
				loops = countLoops(assembly)
			}
		}
		if m.name == "pack" {
			packing = loops.once
		} else if m.isFitted && loops.sift > 0 {
			loops.once += packing
		}
		fmt.Fprint(table, orNothing(loops.visit), "\t", orNothing(loops.sift), "\t", orNothing(loops.chunk), "\t", orNothing(loops.strip), "\t", loops.once, "\t", orNothing(loops.forAWarpOf(m.name)), "\t\n")
	}
	return table.Flush()
}

func orNothing(count int) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprint(count)
}

// readModules returns the files, or without any, the hot shaders.
func readModules(files []string) (modules []module, err error) {
	for _, file := range files {
		content, problem := os.ReadFile(file)
		modules, err = append(modules, module{strings.TrimSuffix(filepath.Base(file), "_gen.spv"), content, false}), errors.Join(err, problem)
	}
	if len(files) > 0 {
		return modules, err
	}
	for _, names := range hot {
		archive, err := os.ReadFile(names[0] + "/shaders_gen.gz")
		if err != nil {
			return nil, err
		}
		shaders := contract.ReadShaders(string(archive))
		for _, kernel := range names[1:] {
			if shaders.Of(kernel) == nil {
				return nil, fmt.Errorf("%s has no kernel %s", names[0], kernel)
			}
			modules = append(modules, module{kernel, shaders.Of(kernel), true})
		}
	}
	return modules, nil
}

// compiler runs compile.c.txt on an unpacked Mesa, with that Mesa's own libraries.
type compiler struct{ mesa, work string }

func newCompiler(mesa string) (c compiler, err error) {
	if c.mesa, err = filepath.Abs(mesa); err != nil {
		return c, err
	}
	if c.work, err = os.MkdirTemp("", "shaderstats"); err != nil {
		return c, err
	}
	cc := exec.Command("cc", "-x", "c", "-", "-o", c.work+"/compile", "-lvulkan")
	cc.Stdin, cc.Stderr = strings.NewReader(compilerSource), os.Stderr
	if err := cc.Run(); err != nil {
		return c, errors.Join(fmt.Errorf("this needs a C compiler and libvulkan-dev: %w", err), os.Remove(c.work))
	}
	return c, nil
}

func (c compiler) compile(t target, m module) (statistics map[string]string, assembly string, err error) {
	libraries := c.mesa + "/usr/lib/x86_64-linux-gnu"
	cmd := exec.Command(libraries+"/ld-linux-x86-64.so.2", "--library-path", libraries,
		"--preload", libraries+"/lib"+t.shim+"_noop_drm_shim.so", c.work+"/compile")
	for _, hasShaderFma := range []bool{false, true} {
		file := fmt.Sprint(c.work, "/", hasShaderFma, ".spv")
		bound, _ := binary.Append(nil, binary.LittleEndian, spirv.Fit(m.spirv, spirv.Features{ShaderFma: hasShaderFma, Offsets: m.isFitted && t.shim == "amdgpu"})) // words have a fixed size
		if err := os.WriteFile(file, bound, 0o600); err != nil {
			return nil, "", err
		}
		cmd.Args = append(cmd.Args, file)
	}
	var complaints bytes.Buffer
	cmd.Stderr, cmd.Env = &complaints, append(strings.Fields(t.setting), "RADV_PERFTEST=cswave32", "MESA_SHADER_CACHE_DISABLE=true",
		"VK_ICD_FILENAMES="+c.mesa+"/usr/share/vulkan/icd.d/"+t.driver+"_icd.json")
	output, err := cmd.Output()
	if err != nil {
		return nil, "", fmt.Errorf("%w: %s", err, &complaints)
	}
	lines, assembly, _ := strings.Cut(string(output), "\n\n")
	statistics = map[string]string{}
	for line := range strings.SplitSeq(lines, "\n") {
		name, value, _ := strings.Cut(line, "=")
		statistics[name] = value
	}
	return statistics, assembly, nil
}
