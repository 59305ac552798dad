package main

import (
	"bytes"
	"os"
	"testing"
)

func TestTheEditionIsCurrent(t *testing.T) {
	const root = "../../.."
	want, err := edition(os.DirFS(root))
	if got, _ := os.ReadFile(root + "/" + file); err != nil || !bytes.Equal(got, want) {
		t.Errorf("the compiler has changed: run make generate (%v)", err)
	}
}
