package files_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models/kit"
)

type den struct {
	Name string
	Kits uint8 `range:"0 9"`
	Old  bool  `toml:",omitempty"`
}

// oddSettings have the types and tags that Weald's own models lack.
type oddSettings struct {
	Level    slog.Level
	Begins   time.Time
	Cells    [2]int `range:"1 100"`
	Small    int8
	Cap      *float32 `toml:",omitempty"`
	Weights  map[string]float64
	DenTable string `toml:",omitempty" file:"Dens"`
	Dens     []den
	Notes    string `file:"path"`
}

var odd = files.Catalogue{kit.Define(kit.Plan[oddSettings]{
	Name: "odd", World: kit.World{Width: 1, Height: 1}, Settings: oddSettings{Cells: [2]int{1, 2}, Dens: []den{{Name: "a"}}},
	Build: func(*kit.Model, *oddSettings) error { return nil },
})}

func TestSettingsOfAnyTypeAreSetAndSaved(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("in", 0o777); err != nil {
		t.Fatal(err)
	}
	putFile(t, "in/s.toml", "dentable = 'dens.csv'\nnotes = 'notes.txt'")
	putFile(t, "in/dens.csv", "Name;Kits;Old\nbig one;3;TRUE\nb;1;\n")
	putFile(t, "in/notes.txt", "")
	s, err := odd.Load("in/s.toml", "level=warn", "begins=2001-02-03T04:05:06Z", "cells=[3,4]", "cap=0", "weights.A=2", "dens.big one.kits=4")
	if err != nil {
		t.Fatal(err)
	}
	text, _ := s.TOML()
	saved, err := odd.ParseSaved(text)
	if err != nil {
		t.Fatal(err)
	}
	notes, _ := filepath.Abs("in/notes.txt")
	for key, want := range map[string]any{
		"level": "WARN", "cells": []any{int64(3), int64(4)}, "cap": 0.0, "weights.A": 2.0, "notes": notes,
		"begins": time.Date(2001, 2, 3, 4, 5, 6, 0, time.UTC), "dens.big one.kits": int64(4), "dens.big one.old": true, "dens.b.old": false,
	} {
		if got := saved.Value(key); !reflect.DeepEqual(got, want) {
			t.Errorf("%s is %#v, want %#v", key, got, want)
		}
	}
	if len(s.Inputs()) != 2 {
		t.Errorf("the inputs are %q", s.Inputs())
	}
	if fresh, _ := odd.Load(""); fresh.Value("dens.a.kits") != int64(0) || fresh.Value("weights.A") != nil {
		t.Error("the defaults have changed")
	}
}

func TestOddSettingsAreRefusedAlikeInFilesAndOneByOne(t *testing.T) {
	t.Chdir(t.TempDir())
	for setting, want := range map[string]string{
		"Cells=[1,2,3]": "Cells must be a list of 2", "Cells=[5]": "Cells must be a list of 2", "Cells=[0,1]": "Cells is 0",
		"Level=7": "Level", "Small=200": "Small", "Cap=1e39": "Cap", "Notes='none'": "Notes cannot be read",
		"Dens=[{Name='x',Kits=10}]": "Dens.x.Kits is 10", "model='zoi'": "odd",
	} {
		putFile(t, "s.toml", setting)
		_, inFile := odd.Load("s.toml")
		_, set := odd.Load("", setting)
		for _, err := range []error{inFile, set} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", setting, err, want)
			}
		}
	}
}
