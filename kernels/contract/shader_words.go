package contract

import (
	"math/bits"
	"slices"
)

// wordCoder turns the words of a SPIR-V module into small codes, and back. Most words are IDs, which are either close to the
// newest one or were lately in the same place of a like instruction. So what two modules share is coded alike, whatever its IDs.
type wordCoder struct {
	place  place
	newest uint32
	seen   map[uint32]bool
	lately map[place][]uint32
}

// place is the first word of an instruction, which has its length in the upper half, and how many of its words are to come.
type place struct{ first, left uint32 }

// A code is a number times ways, plus one of these.
const (
	fromNewest = iota // the number is a difference from the newest ID
	asLately          // it is a rank among the words that were lately in the place
	fromLatest        // it is a difference from the latest of those
	ways
)

const headerWords, closeBy, mostLately = 5, 16, 32

func newWordCoder() *wordCoder {
	return &wordCoder{place: place{left: headerWords}, seen: map[uint32]bool{}, lately: map[place][]uint32{}}
}

func (c *wordCoder) candidates() []uint32 {
	if lately := c.lately[c.place]; lately != nil {
		return lately
	}
	return []uint32{0}
}

func (c *wordCoder) isClose(word uint32) bool { return word-c.newest+closeBy < 2*closeBy }

func (c *wordCoder) encode(word uint32) int64 {
	defer c.advance(word)
	switch rank := slices.Index(c.candidates(), word); {
	case c.place.left == 0:
		return int64(bits.RotateLeft32(word, 16))
	case c.isClose(word) && (rank < 0 || !c.seen[word]):
		return int64(int32(word-c.newest))*ways + fromNewest
	case rank >= 0:
		return int64(rank)*ways + asLately
	}
	return int64(int32(word-c.candidates()[0]))*ways + fromLatest
}

func (c *wordCoder) decode(code int64) (word uint32) {
	way := (code%ways + ways) % ways
	switch number := uint32((code - way) / ways); {
	case c.place.left == 0:
		word = bits.RotateLeft32(uint32(code), 16)
	case way == fromNewest:
		word = c.newest + number
	case way == asLately:
		word = c.candidates()[number]
	default:
		word = c.candidates()[0] + number
	}
	c.advance(word)
	return word
}

func (c *wordCoder) advance(word uint32) {
	if c.place.left == 0 {
		c.place = place{first: word, left: max(word>>16, 1) - 1}
		return
	}
	if !c.seen[word] {
		c.newest, c.seen[word] = word, true
	}
	others := slices.DeleteFunc(c.candidates(), func(other uint32) bool { return other == word })
	c.lately[c.place] = slices.Insert(others[:min(len(others), mostLately-1)], 0, word)
	c.place.left--
}
