package files

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// rowFilter keeps the rows that meet all of its conditions.
type rowFilter []*condition

type condition struct {
	column int
	name   string
	values []string
}

func newRowFilter(h header, where []string) (filter rowFilter, err error) {
	for _, clause := range where {
		name, value, ok := strings.Cut(clause, "=")
		if !ok || name == "" {
			return nil, fmt.Errorf("--where is %q, but must be like plot=7", clause)
		}
		columns := h.called(strings.TrimSpace(name))
		if len(columns) != 1 {
			return nil, fmt.Errorf("--where: %d columns are called %q among %s", len(columns), name, listOf(h.names))
		}
		c := filter.on(columns[0])
		if c == nil {
			c = &condition{column: columns[0], name: name}
			filter = append(filter, c)
		}
		c.values = append(c.values, strings.TrimSpace(value))
	}
	return filter, nil
}

func (f rowFilter) on(column int) *condition {
	if i := slices.IndexFunc(f, func(c *condition) bool { return c.column == column }); i >= 0 {
		return f[i]
	}
	return nil
}

func (f rowFilter) keeps(cells []string) bool {
	return !slices.ContainsFunc(f, func(c *condition) bool { return !c.holds(plainText(cells[c.column])) })
}

// holds lets a year stand for every date in it.
func (c *condition) holds(cell string) bool {
	return slices.ContainsFunc(c.values, func(value string) bool {
		return value == cell || len(value) == len("2015") && strings.Contains(cell, value) && yearOfDate(cell) == value
	})
}

var datePattern = regexp.MustCompile(`^(?:((?:18|19|20)\d\d)(?:[-/.]\d\d?[-/.]\d\d?|[01]\d[0-3]\d)|\d\d?[-/. ]\w{1,3}[-/. ]((?:18|19|20)\d\d))(?:$|[ T])`)

// yearOfDate returns "" for text that is no date.
func yearOfDate(text string) string {
	if match := datePattern.FindStringSubmatch(text); match != nil {
		return match[1] + match[2]
	}
	return ""
}

// explainNoMatch lists the values that the filter could have asked for.
func (m *StemMap) explainNoMatch() error {
	const most = 21
	seen := make([][]string, len(m.filter))
	_ = m.sheet.Each(func(_ int, cells []string) error { // it has been read once without error
		for i, c := range m.filter {
			if len(seen[i]) < most && !slices.Contains(seen[i], cells[c.column]) {
				seen[i] = append(seen[i], cells[c.column])
			}
		}
		return nil
	})
	message := "no row matches --where"
	for i, c := range m.filter {
		message += fmt.Sprintf("; %s has %s", c.name, listOf(seen[i]))
	}
	return errors.New(message)
}
