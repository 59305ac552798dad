package ranks_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
