package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestTheCommittedBatchIsCurrent(t *testing.T) {
	for name, want := range batch(defaultSeed, defaultCount) {
		if got, err := os.ReadFile(filepath.Join("..", name)); !bytes.Equal(got, want) {
			t.Errorf("%s is not current (%v): run go generate", name, err)
		}
	}
}
