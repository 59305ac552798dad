package ranks_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine/ranks"
)

func TestCombineGivesAllRanksTheSum(t *testing.T) {
	for _, length := range []int{0, 3, 10_001} {
		err := ranks.InProcess(5, func(team *ranks.Team) error {
			values, want := make([]int, length), make([]int, length)
			for i := range values {
				values[i], want[i] = i*team.Rank(), i*(1+2+3+4)
			}
			if err := ranks.Combine(team, values, ranks.Sum); err != nil || !slices.Equal(values, want) {
				return fmt.Errorf("the sums are wrong, with the error %w", err)
			}
			return nil
		})
		if err != nil {
			t.Errorf("%d values: %v", length, err)
		}
	}
}

func TestAnAgreedErrorLeavesTheTeamWorking(t *testing.T) {
	err := ranks.InProcess(3, func(team *ranks.Team) error {
		var err error
		if team.Rank() == 2 {
			err = team.Agree(fmt.Errorf("saving: %w", context.Canceled))
		} else {
			_, err = ranks.Gather(team, 1)
		}
		if !errors.Is(err, context.Canceled) || err.Error() != "saving: context canceled" {
			t.Errorf("rank %d got %v", team.Rank(), err)
		}
		all, err := ranks.Gather(team, team.Rank())
		if got := fmt.Sprint(all); got != "[[0] [1] [2]]" {
			t.Errorf("rank %d gathered %s", team.Rank(), got)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestARankThatLeavesEndsTheOthers(t *testing.T) {
	for want, cause := range map[string]error{"the disk is full": errors.New("the disk is full"), "rank 1 has ended before the others": nil} {
		err := ranks.InProcess(4, func(team *ranks.Team) error {
			if team.Rank() == 1 {
				return cause
			}
			_, _ = ranks.Gather(team, 1) // one that misses the error gets it again
			return team.Agree(nil)
		})
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestGatherSendsFewMessages(t *testing.T) {
	for size, most := range map[int]int64{2: 1, 3: 2, 8: 3, 37: 6} {
		valuesOf := func(rank int) []int { return slices.Repeat([]int{rank}, rank%4) }
		err := ranks.InProcess(size, func(team *ranks.Team) error {
			all, err := ranks.Gather(team, valuesOf(team.Rank())...)
			for rank := 0; rank < size && err == nil; rank++ {
				if !slices.Equal(all[rank], valuesOf(rank)) || team.Traffic().Messages > most {
					return fmt.Errorf("rank %d gathered %v in %d messages", team.Rank(), all, team.Traffic().Messages)
				}
			}
			return err
		})
		if err != nil {
			t.Error(err)
		}
	}
}

func TestAllRanksFindTheSameCauses(t *testing.T) {
	_, missing := os.Open(filepath.Join(t.TempDir(), "missing"))
	err := ranks.InProcess(3, func(team *ranks.Team) error {
		err := team.Lead(func() error { return fmt.Errorf("%w: %w", context.Canceled, errors.Join(io.EOF, missing)) })
		if team.Leads() { // the others pass it on
			err = nil
		}
		err = team.Agree(err)
		if !errors.Is(err, context.Canceled) || !errors.Is(err, io.EOF) || !errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("rank %d finds other causes in %w", team.Rank(), err)
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func TestPointersAreNotSent(t *testing.T) {
	err := ranks.InProcess(2, func(team *ranks.Team) (err error) {
		defer func() { err = fmt.Errorf("%v", recover()) }()
		_, err = ranks.Gather(team, struct{ names [2]string }{})
		return err
	})
	if !strings.Contains(err.Error(), "holds pointers") {
		t.Error(err)
	}
}
