package files

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// fate is what a cell says of a stem.
type fate int

const (
	unknownFate fate = iota
	unsaidFate
	aliveFate
	deadFate
)

// The statuses of ForestGEO and NEON, and others in common use.
var (
	aliveWords = strings.Split("alive,live,living,standing live,standing alive,live standing,alive standing,live tree,"+
		"lebend,lebendig,vivant,vivante,vivo,viva", ",")
	deadWords = strings.Split("dead,gone,missing,prior,lost,stem gone,lost stem,stem dead,broken below,standing dead,dead standing,dead tree,"+
		"dead down,down dead,dead fallen,fallen dead,lying dead,dead lying,downed,removed,no longer qualifies,snag,stump,died,felled,harvested,"+
		"tot,abgestorben,mort,morte,muerto,muerta,morto,morta", ",")
	aliveLetters, deadLetters = []string{"A", "L"}, []string{"D", "G", "M", "P"}
	yes, no                   = []string{"1", "true", "T", "yes", "Y"}, []string{"0", "false", "F", "no", "N"}
)

// The names of columns that say yes or no.
const aliveNames, deadNames = "alive live living isalive islive survived survival", "dead isdead died mortality"

// fateInWords goes by a status's first clause: "Live, broken bole" is alive.
func fateInWords(status string) fate {
	clause := strings.TrimLeft(strings.ReplaceAll(status, " - ", ","), "0123456789,.:= ")
	if end := strings.IndexAny(clause, ",;:("); end >= 0 {
		clause = clause[:end]
	}
	return fateAmong(strings.Join(wordsOf(clause), " "), aliveWords, deadWords)
}

func fateAmong(status string, alive, dead []string) fate {
	switch {
	case containsFold(dead, status):
		return deadFate
	case containsFold(alive, status):
		return aliveFate
	}
	return unknownFate
}

// statusColumn is a column that may hold statuses, with a code for each row's value.
type statusColumn struct {
	index  int
	values []string
	known  map[string]uint8
	codes  []uint8
	// dropped says that it cannot, or need not, be the status.
	dropped bool

	fates []fate
	// rows counts the rows of each fate.
	rows [deadFate + 1]int
}

// add returns false when there are more values than codes.
func (c *statusColumn) add(cell string) bool {
	if last := len(c.codes) - 1; last >= 0 && c.values[c.codes[last]] == cell {
		c.codes = append(c.codes, c.codes[last])
		return true
	}
	code, ok := c.known[cell]
	if !ok {
		if len(c.values) > math.MaxUint8 {
			return false
		}
		code, c.values = uint8(len(c.values)), append(c.values, strings.Clone(cell))
		c.known[c.values[code]] = code
	}
	c.codes = append(c.codes, code)
	return true
}

func (c *statusColumn) absent(stem int) bool { return c.fates[c.codes[stem]] != aliveFate }

// watchStatuses reads the column that is named as the status. Until that shows a known status, it also reads any other that may be it.
func (r *reading) watchStatuses() {
	watch := func(column int) *statusColumn {
		c := &statusColumn{index: column, known: map[string]uint8{}}
		r.statuses = append(r.statuses, c)
		return c
	}
	settled := false
	if r.Has(RoleStatus) {
		named := watch(r.columns[RoleStatus])
		r.addReader(named.index, func(cell string, _ int) error {
			values := len(named.values)
			if !named.add(cell) {
				return errors.New("is one of too many values for a status: name the right column with --status, or pass --status none")
			}
			settled = settled || len(named.values) > values && r.fateOf(named.index, cell) >= aliveFate
			return nil
		})
	}
	for column, heading := range r.header.headings {
		if r.options.Columns[RoleStatus] != "" || r.takes(column) {
			continue
		}
		c, takesNumbers := watch(column), heading.isOneOf(aliveNames+" "+deadNames) || r.options.Dead != nil && r.suggestsStatus(column)
		r.addReader(column, func(cell string, _ int) error {
			if !c.dropped {
				number := cell != "" && cell[0] >= '0' && cell[0] <= '9' && isNumeral(cell, '.')
				c.dropped = settled || number && !takesNumbers || !c.add(cell)
			}
			return nil
		})
	}
}

func (r *reading) suggestsStatus(column int) bool {
	return r.header.headings[column].mentions("status condition state vital fate zustand")
}

// fateOf is what a cell means without the user's help, if its column is the status.
func (r *reading) fateOf(column int, cell string) fate {
	var coded fate
	switch heading := r.header.headings[column]; {
	case r.numbers.isMissing(cell):
		return unsaidFate
	case heading.isOneOf(aliveNames):
		coded = fateAmong(cell, yes, no)
	case heading.isOneOf(deadNames):
		coded = fateAmong(cell, no, yes)
	case heading.name == "statuscd": // the codes of the US Forest Inventory and Analysis
		coded = fateAmong(cell, []string{"1"}, []string{"0", "2", "3"})
	}
	return max(coded, fateAmong(cell, aliveLetters, deadLetters), fateInWords(cell))
}

// listed returns the statuses in an option. A text is a list between commas, unless the column has it whole.
func (c *statusColumn) listed(option []string) (statuses []string) {
	for _, text := range option {
		parts, err := csv.NewReader(strings.NewReader(text)).Read()
		if err != nil || containsFold(c.values, text) {
			parts = []string{text}
		}
		for _, part := range parts {
			statuses = append(statuses, strings.TrimSpace(part))
		}
	}
	return statuses
}

func (r *reading) judge(c *statusColumn) {
	alive, dead := c.listed(r.options.Alive), c.listed(r.options.Dead)
	for _, value := range c.values {
		fate := fateAmong(value, alive, dead)
		if fate == unknownFate && r.numbers.isMissing(value) {
			fate = fateAmong("NA", alive, dead)
		}
		if fate == unknownFate {
			fate = r.fateOf(c.index, value)
		}
		c.fates = append(c.fates, fate)
	}
	for _, code := range c.codes {
		c.rows[c.fates[code]]++
	}
}

// holdsStatuses reports whether a column says of most stems that they are alive or dead. Letters alone
// may be classes of any kind, so they count only if D is among them, and there are no others or the heading suggests a status.
func (r *reading) holdsStatuses(c *statusColumn) bool {
	alive, dead, unknown := c.rows[aliveFate], c.rows[deadFate], c.rows[unknownFate]
	switch {
	case alive <= unknown || alive+dead <= c.rows[unsaidFate] || dead+unknown == 0 && c.rows[unsaidFate] > 0:
		return false
	case r.options.Dead != nil || slices.ContainsFunc(c.values, func(value string) bool { return fateInWords(value) == aliveFate }):
		return true
	case r.header.headings[c.index].isOneOf(aliveNames + " " + deadNames):
		return unknown == 0
	}
	return containsFold(c.values, "D") && (unknown == 0 || r.suggestsStatus(c.index)) &&
		!r.header.couldBe(c.index, RoleSpecies, RoleStem) && r.kindOf(c.index) == otherColumn
}

// marksTheDead reports whether a column that holds no statuses still calls some stems dead, as one of
// remarks or of vigour may. If so, it takes all others as alive.
func (r *reading) marksTheDead(c *statusColumn) (marks bool) {
	stated, saysDead := c.listed(r.options.Dead), r.header.headings[c.index].isOneOf(deadNames)
	for code, value := range c.values {
		// What is missing or lost in a remark may be only a tag, and TOT may be a species.
		vague := !hasAny(wordsOf(value), "dead died snag stump felled abgestorben") && !r.suggestsStatus(c.index)
		dead := c.fates[code] == deadFate && (fateInWords(value) == deadFate && !vague || containsFold(stated, value) || saysDead && containsFold(yes, value))
		if c.fates[code] = aliveFate; dead {
			c.fates[code], marks = deadFate, true
		}
	}
	return marks
}

// settleStatuses takes the column that is named as the status, or else the one whose cells say which stems are dead.
func (r *reading) settleStatuses() error {
	var named *statusColumn
	var whole, partial []*statusColumn
	for _, c := range r.statuses {
		if c.dropped {
			continue
		}
		switch r.judge(c); {
		case r.takes(c.index):
			named = c
		case r.holdsStatuses(c):
			whole = append(whole, c)
		case r.marksTheDead(c):
			partial = append(partial, c)
		}
	}
	switch {
	case named != nil && (whole == nil || named.rows[aliveFate]+named.rows[deadFate] > 0):
		return r.applyStatuses(named)
	case whole == nil && partial == nil:
		r.noteUnreadStatus()
		return nil
	case whole == nil:
		r.notef("%q calls some stems dead, and the others are taken as alive; --status none ignores it", r.header.names[partial[0].index])
		for _, c := range partial[1:] {
			r.notef("%q calls some stems dead too", r.header.names[c.index])
		}
		for _, c := range slices.Backward(partial) {
			r.leaveOut(c)
		}
		r.noteAbsent(0)
		return nil
	}
	for _, c := range whole[1:] {
		if r.count(func(i int) bool { return c.absent(i) != whole[0].absent(i) }) > 0 {
			return fmt.Errorf("both %q and %q say which stems are alive, and they differ: pass --status %s, or --status %s",
				r.header.names[whole[0].index], r.header.names[c.index], r.header.typed(whole[0].index), r.header.typed(c.index))
		}
	}
	return r.applyStatuses(whole[0])
}

// noteUnreadStatus points to a column that may hold statuses in codes of its own.
func (r *reading) noteUnreadStatus() {
	for column, name := range r.header.names {
		if r.options.Columns[RoleStatus] != "" || !hasAny(wordsOf(name), "status") {
			continue
		}
		if len(r.groupBy(r.sample.scattered.rows, column).values) > 1 {
			r.notef("all stems are taken as alive; if %q says which are, name it with --status %s", name, r.header.typed(column))
			return
		}
	}
}

func (r *reading) applyStatuses(c *statusColumn) error {
	var unknown []string
	for code, value := range c.values {
		if c.fates[code] == unknownFate {
			unknown = append(unknown, value)
		}
	}
	if unknown == nil {
		r.leaveOut(c)
		r.noteAbsent(c.rows[unsaidFate])
		return nil
	}
	message := fmt.Sprintf("%s: %.40q in column %q is an unknown status: pass --alive %s or --dead %[4]s",
		r.lineOf(slices.Index(c.codes, c.known[unknown[0]])), unknown[0], r.header.names[c.index], shellWord(unknown[0]))
	if len(unknown) > 1 {
		message += ", and likewise for " + listOf(unknown[1:])
	}
	return errors.New(message + "; if the column holds no statuses, pass --status none")
}

func (r *reading) leaveOut(c *statusColumn) {
	if r.columns[RoleStatus] = c.index; r.Absent == nil {
		r.Absent = make([]bool, r.Len())
	}
	for i := range r.Absent {
		r.Absent[i] = r.Absent[i] || c.absent(i)
	}
}

func (r *reading) noteAbsent(unsaid int) {
	if dead := r.count(func(i int) bool { return r.Absent[i] }) - unsaid; dead > 0 {
		r.notef("%s left out as dead, gone, missing or prior", countOfRows(dead))
	}
	if unsaid > 0 {
		r.notef("%s left out for a missing status; --alive NA takes them as alive", countOfRows(unsaid))
	}
}
