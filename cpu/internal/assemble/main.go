// Assemble writes the assembly of package chores.
package main

import (
	"errors"
	"log"
	"os"

	"github.com/weald-sim/weald/internal/compiler"
)

func main() {
	files, err := compiler.Chores()
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(name, content, 0o666))
	}
	if err != nil {
		log.Fatal(err)
	}
}
