package engine_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	"github.com/weald-sim/weald/kernels"
)

type savedRow struct {
	kernels.Row
	Size  float32
	Marks [2]int32
	Dead  bool
}

type savedState struct {
	world *engine.World
	rows  *engine.Table[savedRow]
	field *engine.Field
}

var savedConfig = engine.Config{Width: 30, Height: 20, OriginX: 5e5, OriginY: -7.25, Seed: 1<<63 + 1}

func emptyState(t testing.TB, config engine.Config) savedState {
	world := enginetest.NewWorld(t, config)
	rows := engine.NewTable[savedRow](world)
	field, err := world.NewField(engine.Raster{Columns: 2, Rows: 1})
	if err != nil {
		t.Fatal(err)
	}
	return savedState{world, rows, field}
}

func savedBytes(t testing.TB, rows int) (savedState, []byte) {
	s := emptyState(t, savedConfig)
	added := make([]savedRow, rows)
	for i := range added {
		added[i] = savedRow{s.world.At(5e5+float64(i%31), 1), float32(i) / 3, [2]int32{int32(-i), 7}, i%2 == 0}
	}
	var saved bytes.Buffer
	if err := errors.Join(s.rows.Add(added...), s.field.Set([]float32{0.5, -2}), s.world.Step(t.Context()), s.world.Save(t.Context(), &saved, []byte("note"))); err != nil {
		t.Fatal(err)
	}
	return s, saved.Bytes()
}

func loadBytes(world *engine.World, saved []byte) error {
	checkpoint, err := engine.ReadCheckpoint(context.Background(), bytes.NewReader(saved), int64(len(saved)))
	if err != nil {
		return err
	}
	return world.Load(context.Background(), checkpoint)
}

func withChecksum(body []byte) []byte {
	sum := sha256.Sum256(body)
	return slices.Concat(body, sum[:])
}

func TestCheckpointRestoresAWorld(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		for _, rows := range []int{0, 17, 70_000} {
			original, saved := savedBytes(t, rows)
			checkpoint, err := engine.ReadCheckpoint(t.Context(), bytes.NewReader(saved), int64(len(saved)))
			if err != nil || checkpoint.Config != savedConfig || checkpoint.Steps != 1 || string(checkpoint.Note) != "note" {
				t.Fatalf("read %+v, %v", checkpoint, err)
			}
			checkpoint.Config.Hardware = hardware
			restored := emptyState(t, checkpoint.Config)
			// Loading replaces what was there, and later rows get the IDs that they would have.
			err = errors.Join(restored.rows.AddBlank(40), restored.world.Load(t.Context(), checkpoint), restored.rows.AddBlank(1), original.rows.AddBlank(1))
			got, _ := restored.world.Digest()
			if want, _ := original.world.Digest(); err != nil || got != want || restored.world.Steps() != 1 {
				t.Errorf("%d rows: digest %s at step %d, want %s at 1; %v", rows, got, restored.world.Steps(), want, err)
			}
		}
	})
}

func TestAnyDamageToACheckpointIsFound(t *testing.T) {
	s, saved := savedBytes(t, 3)
	for i := range saved {
		flipped := slices.Clone(saved)
		flipped[i] ^= 1 << (i % 8)
		for _, spoilt := range [][]byte{flipped, saved[:i], slices.Concat(saved, saved[:i+1])} {
			if err := loadBytes(s.world, spoilt); !errors.Is(err, engine.ErrDamaged) {
				t.Fatalf("at byte %d: %v", i, err)
			}
		}
	}
}

func TestCheckpointsThatDoNotFitAreRefused(t *testing.T) {
	_, saved := savedBytes(t, 3)
	body := string(saved[:len(saved)-sha256.Size])
	for want, spoilt := range map[string]string{
		"format version 3":  strings.Replace(body, "CKP\x01", "CKP\x03", 1),
		"another world":     strings.Replace(body, `"Width":30`, `"Width":31`, 1),
		`column "Sise`:      strings.Replace(body, "Size float32", "Sise float32", 1),
		"another order":     strings.NewReplacer("Marks[0]", "Marks[1]", "Marks[1]", "Marks[0]").Replace(body),
		"otherRow in place": strings.Replace(body, "savedRow", "otherRow", 1),
		"does not describe": strings.Replace(body, `"Rows":3`, `"Rows":9`, 1),
		"impossible Value":  body[:len(body)-4] + "\x00\x00\xc0\x7f",
		"impossible Dead":   body[:len(body)-12] + "\x02" + body[len(body)-11:],
	} {
		if err := loadBytes(emptyState(t, savedConfig).world, withChecksum([]byte(spoilt))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLoadingNoCheckpointIsRefused(t *testing.T) {
	world := emptyState(t, savedConfig).world
	for _, none := range []*engine.Checkpoint{nil, {}} {
		refused(t, world.Load(t.Context(), none), "no checkpoint")
	}
}

func TestACheckpointOfOtherTablesNamesThem(t *testing.T) {
	_, saved := savedBytes(t, 3)
	world := emptyState(t, savedConfig).world
	engine.NewTable[savedRow](world)
	refused(t, loadBytes(world, saved), "2 tables and fields, [savedRow field], not 3, [savedRow field savedRow]")
}

// Checkpoints on users' disks must stay readable, so this one is spelt out by hand from the format's description.
func TestVersion1OfTheFormat(t *testing.T) {
	header := `{"World":{"Width":30,"Height":20,"OriginX":500000,"OriginY":-7.25,"Torus":false,"Seed":9223372036854775809},` +
		`"Steps":1,"LastID":2,"Repeats":{},"Tables":[{"Name":"savedRow","Columns":["Row.ID.Low uint32",` +
		`"Row.Pos.X int32","Row.Pos.Y int32","Size float32","Marks[0] int32","Marks[1] int32","Dead bool"],"Rows":2},` +
		`{"Name":"field","Columns":["Value float32"],"Rows":2,` +
		`"Raster":{"Left":500000,"Bottom":-7.25,"Width":30,"Height":20,"Columns":2,"Rows":1}}]}`
	spell := func(header string) (bytes []byte) {
		for _, part := range []any{
			[]byte("WEALDCKP"), uint32(1), uint64(len(header)), uint64(len("note")), []byte(header + "note"),
			[]int32{1, 2, 0, 10_000_000, 82_500_000, 82_500_000}, []float32{0, 1.0 / 3}, []int32{0, -1, 7, 7, 1, 0}, []float32{0.5, -2},
		} {
			bytes = must(binary.Append(bytes, binary.LittleEndian, part))
		}
		return withChecksum(bytes)
	}
	// The first release did not say who wrote the columns.
	withAuthors := strings.NewReplacer(
		`"Rows":2},`, `"Rows":2,"Authors":[`+strings.Repeat(`"the host",`, 6)+`"the host"]},`, `"Rows":1}}`, `"Rows":1},"Authors":["the host"]}`).Replace(header)
	s, saved := savedBytes(t, 2)
	same(t, "checkpoint", string(saved), string(spell(withAuthors)))

	for _, header := range []string{header, withAuthors} {
		loaded := emptyState(t, savedConfig).world
		same(t, "loading", loadBytes(loaded, spell(header)), nil)
		same(t, "digest", must(loaded.Digest()), must(s.world.Digest()))
	}
}

// The checksum is made to match, or the fuzzer would get no further.
func FuzzCheckpoint(f *testing.F) {
	_, saved := savedBytes(f, 3)
	f.Add(saved[:len(saved)-sha256.Size])
	f.Fuzz(func(t *testing.T, body []byte) {
		config := savedConfig
		config.Hardware = engine.Hardware{Backend: engine.CPU, Threads: 1, MemoryLimit: 1 << 26}
		s := emptyState(t, config)
		if loadBytes(s.world, withChecksum(body)) != nil {
			return
		}
		rows, err := s.rows.Rows()
		if err == nil {
			err = s.rows.Add(rows...)
		}
		if err != nil {
			t.Errorf("it loaded rows that could not have been added: %v", err)
		}
	})
}
