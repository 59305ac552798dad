package cli

import (
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	childArguments = "WEALD_TEST_ARGUMENTS"
	oftenSaved     = "run --backend cpu --set plants=2000 --steps 60 --set output.snapshot_every=4 --set output.checkpoint_seconds=0.005"
)

// TestAsChild is weald itself, in the process that startChild makes.
func TestAsChild(t *testing.T) {
	line := os.Getenv(childArguments)
	if line == "" {
		t.Skip("it serves other tests")
	}
	os.Args = strings.Fields("weald " + line)
	Weald(checkout)
}

// startChild starts weald in a process of its own, and waits for it to write a file.
func startChild(t *testing.T, line, awaited string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	child := exec.CommandContext(t.Context(), self, "-test.run=^TestAsChild$")
	child.Env = append(os.Environ(), childArguments+"="+line)
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(time.Millisecond) {
		if _, err := os.Stat(awaited); err == nil {
			return child
		}
	}
	t.Fatalf("%s wrote no %s", line, awaited)
	return nil
}

// resultsIn returns each file's text, but for what depends on the clock, and saved states, whose rows are in the back end's order.
func resultsIn(t *testing.T, folder string) map[string]string {
	entries, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	results := map[string]string{}
	for _, entry := range entries {
		if results[entry.Name()] = ""; filepath.Ext(entry.Name()) != ".weald" {
			results[entry.Name()] = textOf(t, filepath.Join(folder, entry.Name()))
		}
	}
	results["run.json"] = recordOf(t, folder)["digest"].(string)
	return results
}

func TestRunsKilledAtRandomMomentsEndAsAnUnbrokenOne(t *testing.T) {
	t.Chdir(t.TempDir())
	wealdRuns(t, oftenSaved+" --out unbroken")
	want, random := resultsIn(t, "unbroken"), rand.New(rand.NewPCG(1, 2))

	line := oftenSaved + " --out broken"
	for _, step := range []string{"04", "12", "20", "28", "36", "44", "52", "60"} {
		child := startChild(t, line, "broken/plants-0000"+step+".csv")
		time.Sleep(time.Duration(random.IntN(8000)) * time.Microsecond)
		_, _ = child.Process.Kill(), child.Wait() // it may have finished
		line = "run --backend cpu --resume broken"
	}
	wealdRuns(t, line+" --threads 3 --segments 5")
	if got := resultsIn(t, "broken"); !maps.Equal(got, want) {
		t.Errorf("its %d files differ from the %d of an unbroken run", len(got), len(want))
	}
}

func TestASignalSavesAndStops(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("one process cannot interrupt another")
	}
	for _, signals := range [][]os.Signal{{os.Interrupt}, {syscall.SIGTERM}, {syscall.SIGHUP, syscall.SIGHUP}} {
		if signal.Ignored(signals[0]) && signals[0] == syscall.SIGHUP {
			continue // the child would be under nohup too
		}
		t.Chdir(t.TempDir())
		child := startChild(t, "run five-trees --backend cpu --steps 1000000 --set output.checkpoint_seconds=0 --set output.snapshot_every=50 --out out", "out/plants-000050.csv")
		for _, sent := range signals {
			_ = child.Process.Signal(sent) // it may have ended by the second
			time.Sleep(time.Millisecond)
		}
		if _ = child.Wait(); child.ProcessState.ExitCode() != 130 {
			t.Fatalf("after %v it ended with %v", signals, child.ProcessState)
		}
		steps := columnsOf(t, "out/summary.csv")["step"]
		last := steps[len(steps)-1]
		if printed := wealdRuns(t, "run --resume out --steps "+last); !strings.Contains(printed, "from year "+last) {
			t.Errorf("it stopped at step %s, but:\n%s", last, printed)
		}
	}
}

func TestALengthenedRunDoesNotLookFinishedUntilItIs(t *testing.T) {
	t.Chdir(t.TempDir())
	wealdRuns(t, "run grazing --set plants=200 --steps 10 --set output.snapshot_every=50 --out out")
	child := startChild(t, "run --backend cpu --resume out --steps 1000000", "out/plants-000050.csv")
	_, _ = child.Process.Kill(), child.Wait()
	for _, name := range []string{"run.json", "plants.csv", "grazers.csv", "ground_light.asc", "forest.png", "report.html"} {
		if _, err := os.Stat(filepath.Join("out", name)); err == nil {
			t.Errorf("%s of year 10 is still there", name)
		}
	}
	if !strings.Contains(textOf(t, "out/checkpoint.weald"), "steps = 1000000") {
		t.Error("the checkpoint has forgotten the new last step")
	}
}

func TestARunNeverReplacesItsOwnInput(t *testing.T) {
	t.Chdir(t.TempDir())
	wealdRuns(t, "run five-trees --steps 1 --out .")
	before := resultsIn(t, ".")
	lines := []string{"--plants plants.csv", "five-trees --set environment.soil.raster=ground_light.asc", "--from . --steps 5"}
	link := filepath.Join(t.TempDir(), "link.csv")
	if os.Symlink(must(filepath.Abs("plants.csv")), link) == nil {
		lines = append(lines, "--plants "+link)
	}
	for _, line := range lines {
		for _, out := range []string{" --out .", " --out . --overwrite"} {
			if message := wealdFails(t, "run "+line+out); !strings.Contains(message, "which the run starts from") || strings.Contains(message, "--overwrite") {
				t.Errorf("%s: %s", line+out, message)
			}
		}
	}
	if !maps.Equal(resultsIn(t, "."), before) {
		t.Error("the files have changed")
	}
}

func TestEveryFileOfARunHeedsTheUmask(t *testing.T) {
	t.Chdir(t.TempDir())
	wealdRuns(t, "run five-trees --steps 1 --out .")
	putText(t, "plain", "")
	for _, entry := range must(os.ReadDir(".")) {
		if got, want := must(entry.Info()).Mode(), must(os.Stat("plain")).Mode(); got != want {
			t.Errorf("%s is %v, but a plain file is %v", entry.Name(), got, want)
		}
	}
}

func TestAFinishedRunCanGoFurther(t *testing.T) {
	t.Chdir(t.TempDir())
	wealdRuns(t, "run five-trees --steps 9 --out long")
	wealdRuns(t, "run five-trees --steps 4 --out short")
	if message := wealdFails(t, "run --resume short --steps 3"); !strings.Contains(message, "at step 4") {
		t.Error(message)
	}
	wealdRuns(t, "run --resume short --steps 9")
	if !maps.Equal(resultsIn(t, "short"), resultsIn(t, "long")) {
		t.Error("it differs from a run that went as far at once")
	}
}

func TestADamagedCheckpointIsNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	wealdRuns(t, "run five-trees --steps 1 --out out")
	path := filepath.Join("out", "checkpoint.weald")
	putText(t, path, strings.Replace(textOf(t, path), "birch", "larch", 1))
	if message := wealdFails(t, "run --resume out --steps 2"); !strings.Contains(message, path+": the checkpoint is damaged") {
		t.Error(message)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
