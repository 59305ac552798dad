package gpu

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/weald-sim/weald/gpu/internal/own"
	"github.com/weald-sim/weald/gpu/internal/spirv"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/contract/dispatch"
)

// tool runs one of Khronos's programs on a module. A test that lacks it skips, unless WEALD_REQUIRE_SPIRV_TOOLS is set.
func tool(t *testing.T, module []uint32, name string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil && os.Getenv("WEALD_REQUIRE_SPIRV_TOOLS") == "" {
		t.Skip(err)
	}
	input, _ := binary.Append(nil, binary.LittleEndian, module)
	cmd := exec.Command(name, append(args, "-")...)
	cmd.Stdin = bytes.NewReader(input)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%.2000s", name, err, output)
	}
	return string(output)
}

func ownShader(t *testing.T, arguments any) []uint32 {
	module, err := shader{name: own.Name(arguments)}.read()
	if err != nil {
		t.Fatal(err)
	}
	return spirv.Words(module)
}

func TestNoFmaCanBeSplitOrMerged(t *testing.T) {
	bound := spirv.BindFma(ownShader(t, own.Probe{}), false)
	tool(t, bound, "spirv-val", "--uniform-buffer-standard-layout", "--target-env", "vulkan1.2")
	listing := tool(t, bound, "spirv-dis")
	found := regexp.MustCompile(`(%\w+) = OpExtInst \S+ \S+ Fma `).FindAllStringSubmatch(listing, -1)
	for _, fma := range found {
		if !strings.Contains(listing, "OpDecorate "+fma[1]+" NoContraction") {
			t.Error(fma[0], "lacks NoContraction")
		}
	}
	if len(found) == 0 {
		t.Error("the shader has no fma")
	}
}

// No driver that runs here has the extension, so only a recent validator can tell whether such a shader is right.
func TestAnFmaThatMustBeFusedIsValid(t *testing.T) {
	const firstToKnowIt = "2026"
	year := regexp.MustCompile(`20\d\d`).FindString(tool(t, nil, "spirv-val", "--version"))
	if year < firstToKnowIt {
		t.Skip("it needs SPIRV-Tools from " + firstToKnowIt)
	}
	bound := spirv.BindFma(ownShader(t, own.Probe{}), true)
	tool(t, bound, "spirv-val", "--uniform-buffer-standard-layout", "--target-env", "vulkan1.2")
	if listing := tool(t, bound, "spirv-dis"); !strings.Contains(listing, "OpFmaKHR") || strings.Contains(listing, " Fma ") {
		t.Error("not every fma is one that must be fused")
	}
}

// Only lavapipe runs such shaders here, and it is more forgiving than the specification.
func TestFittedShadersAreValid(t *testing.T) {
	for name, module := range ownShaders() {
		fitted := spirv.Fit(module, spirv.Features{Offsets: true})
		if strings.HasPrefix(name, "pack-") && !strings.Contains(tool(t, fitted, "spirv-dis"), "OpConvertUToPtr") {
			t.Error(name, "has no narrow offset")
		}
		tool(t, fitted, "spirv-val", "--uniform-buffer-standard-layout", "--target-env", "vulkan1.2")
	}
}

func TestEveryShaderTranslatesToMetal(t *testing.T) {
	if os.Getenv("WEALD_REQUIRE_SPIRV_TOOLS") == "" {
		t.Skip("it needs a recent SPIRV-Cross, such as 1.4.304, so it runs only with WEALD_REQUIRE_SPIRV_TOOLS")
	}
	all := map[string][]uint32{}
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if filepath.Base(path) != "shaders_gen.gz" {
			return err
		}
		archive, err := os.ReadFile(path)
		for name, module := range contract.ReadShaders(string(archive)) {
			all[name] = spirv.Words(module)
		}
		return err
	})
	if err != nil || len(all) <= len(own.All) {
		t.Fatal("found no shader of a rule;", err)
	}
	for name, module := range all {
		t.Run(name, func(t *testing.T) {
			if metal := tool(t, spirv.BindFma(module, false), "spirv-cross", "--msl", "--msl-version", "30000"); !strings.Contains(metal, "kernel void") {
				t.Errorf("there is no kernel in:\n%.2000s", metal)
			}
		})
	}
}

// Every dispatch goes through this check, so the engine's tests make it for each way of binding buffers.
func TestWritingWhatAShaderTakesForReadOnlyIsRefused(t *testing.T) {
	onEachDevice(t, func(t *testing.T, info Info) {
		b := backendOn(t, info)
		both := b.newBuffer(64)
		b.queue(func(*operation) {
			b.dispatchOwn(1, 1, own.Probe{Count: 1, Pairs: b.input(both), Results: b.output(both)})
		})
		if err := b.Finish(); err == nil || !strings.Contains(err.Error(), "read-only") {
			t.Errorf("got %v", err)
		}
	})
}

func TestShadersNameNoArgumentByItsPlace(t *testing.T) {
	byPlace := regexp.MustCompile(`\b(WORD|WORDS|INPUT|ADDRESS|Words)\(`)
	ownFiles, _ := filepath.Glob("shaders/*.comp")
	library, _ := filepath.Glob("../internal/compiler/glsl/library/*")
	for _, name := range append(ownFiles, library...) {
		source, err := os.ReadFile(name)
		definesThem := strings.HasSuffix(name, "common.glsl") || strings.HasSuffix(name, "rule.glsl")
		if found := byPlace.Find(source); err != nil || found != nil && !definesThem {
			t.Errorf("%s has %s; %v", name, found, err)
		}
	}
}

func TestArgumentsFollowTheirFields(t *testing.T) {
	var words dispatch.Words
	words.Append(own.Gather{Count: 1<<32 | 2, ColumnCount: 3, Columns: []own.Column{{Source: 4, Target: 5}}})
	if want := []uint32{2, 1, 0, 0, 0, 0, 3, 4, 0, 5, 0}; !slices.Equal(words.All, want) {
		t.Errorf("got %v, want %v", words.All, want)
	}
}
