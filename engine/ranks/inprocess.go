package ranks

import (
	"fmt"
	"sync"
)

// InProcess runs a team whose ranks are goroutines, and ends each with the error that its work returns. It returns what [Team.End] gives the leader.
// It serves to test a program without MPI.
func InProcess(size int, work func(*Team) error) error {
	if size < 1 {
		return fmt.Errorf("a team cannot have %d ranks", size)
	}
	lines := make([][]chan []byte, size)
	for to := range lines {
		for range size {
			lines[to] = append(lines[to], make(chan []byte, 1))
		}
	}
	errs := make([]error, size)
	var running sync.WaitGroup
	for rank := range size {
		running.Go(func() {
			team := New(channels{rank, lines})
			var err error
			defer func() { errs[rank] = team.End(err) }() // also when a test gives up
			err = work(team)
		})
	}
	running.Wait()
	return errs[0]
}

// channels is a Wire with a line to each rank from each.
type channels struct {
	rank  int
	lines [][]chan []byte
}

func (c channels) Rank() int { return c.rank }
func (c channels) Size() int { return len(c.lines) }

func (c channels) Announce(numbers []int64) []int64 {
	heard, out, in := make([]int64, len(numbers)), make([][]byte, len(numbers)), make([][]byte, len(numbers))
	for rank := range numbers {
		out[rank], in[rank] = bytesOf(numbers[rank:][:1]), bytesOf(heard[rank:][:1])
	}
	c.Deliver(out, in)
	return heard
}

func (c channels) Deliver(out, in [][]byte) {
	for to, message := range out {
		if len(message) > 0 {
			c.lines[to][c.rank] <- append([]byte(nil), message...)
		}
	}
	for from, room := range in {
		if len(room) > 0 {
			copy(room, <-c.lines[c.rank][from])
		}
	}
}
