//go:build !mpi

package mpi

import "errors"

var errNotBuilt = errors.New("this program was built without MPI: install a library (on Debian, libopenmpi-dev and pkg-config), " +
	"and build it again with the tag, as in: go build -tags mpi ./cmd/weald")

func start() (*Job, error) { return nil, errNotBuilt }

func on(int) (*Job, error) { return nil, errNotBuilt }
