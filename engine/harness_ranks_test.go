package engine_test

import (
	"flag"
	"log"
	"os"
	"sync"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/engine/ranks/mpi"
)

var underMPI = flag.Bool("mpi", false, "run the scenes across the processes of mpirun; give -test.failfast too")

// job is nil without that flag.
var job *mpi.Job

func TestMain(m *testing.M) {
	if flag.Parse(); !*underMPI {
		os.Exit(m.Run())
	}
	var err error
	if job, err = mpi.Start(); err != nil {
		log.Fatal(err)
	}
	if m.Run() != 0 || job.End(nil) != nil {
		os.Exit(1) // which makes mpirun end the others
	}
	job.Close()
}

// acrossRanks plays a scene on the processes of the job, or else on a number of goroutines that varies with the scene.
func acrossRanks(t *testing.T, scene int, hardware engine.Hardware, play func(*ranks.Team)) {
	switch {
	case job != nil:
		play(job.Team)
	case hardware.Backend == engine.GPU: // each rank opens a device of its own
		onRanks(t, 2, play)
	default:
		onRanks(t, [...]int{2, 3, 7}[(scene+len(hardware.ISA))%3], play)
	}
}

func onRanks(t *testing.T, size int, play func(*ranks.Team)) {
	if err := ranks.InProcess(size, func(team *ranks.Team) error { play(team); return nil }); err != nil {
		t.Fatal(err)
	}
}

// sharedFile is a file in memory, which ranks can write at once.
type sharedFile struct {
	turn  sync.Mutex
	bytes []byte
}

func (f *sharedFile) WriteAt(part []byte, at int64) (int, error) {
	f.turn.Lock()
	defer f.turn.Unlock()
	f.bytes = append(f.bytes, make([]byte, max(int(at)+len(part)-len(f.bytes), 0))...)
	return copy(f.bytes[at:], part), nil
}
