package files

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// DecimalMark is what stands between a number's units and its tenths.
type DecimalMark string

// The decimal marks.
const (
	DecimalPoint DecimalMark = "point"
	DecimalComma DecimalMark = "comma"
)

var (
	usualMissing = []string{"", "NA", "N/A", "#N/A", "NULL", "NaN", "None", "-", "."}

	// Numbers with their thousands marked, as in 5,544,931.96 and 5 544 931,96.
	groupedWithPoint = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}([,' \x{a0}\x{202f}’]\d{3})+(\.\d*)?$`)
	groupedWithComma = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}([.' \x{a0}\x{202f}’]\d{3})+(,\d*)?$`)

	errNotNumber = errors.New("is not a number")
)

const passDecimal = "pass --decimal point or --decimal comma"

// numberReader reads a file's numbers, and gathers the evidence for its decimal mark.
type numberReader struct {
	stated  DecimalMark
	missing []string
	// The evidence of numbers with a point and with a comma.
	point, comma markEvidence
}

type markEvidence struct {
	// sure says that a number had the mark where it could only be decimal.
	sure bool
	// doubtful is the first number like 1,234, and line is where it stands.
	doubtful string
	line     int
}

func (r *numberReader) isMissing(cell string) bool {
	if slices.Contains(r.missing, cell) {
		return true
	}
	return (cell == "" || cell[0] < '0' || cell[0] > '9') && containsFold(usualMissing, cell)
}

func containsFold(list []string, text string) bool {
	return slices.ContainsFunc(list, func(item string) bool { return len(item) == len(text) && strings.EqualFold(item, text) })
}

// read returns NaN for a missing value.
func (r *numberReader) read(cell string, line int) (float64, error) {
	if r.isMissing(cell) {
		return math.NaN(), nil
	}
	if value, ok := shortDecimal(cell); ok && r.stated != DecimalComma {
		r.point.note(cell, '.', line)
		return value, nil
	}
	value, err := strconv.ParseFloat(r.plain(cell, line), 64)
	if err != nil {
		return 0, errNotNumber
	}
	return value, nil
}

// shortDecimal reads up to 15 digits with perhaps a point, as nearly all numbers are, more quickly than the general way.
// The digits and the power of ten are both exact, so their quotient is correctly rounded.
func shortDecimal(text string) (value float64, ok bool) {
	if len(text) > 15 {
		return 0, false
	}
	digits, decimals := int64(0), -1
	for i, c := range []byte(text) {
		switch {
		case '0' <= c && c <= '9':
			digits, ok = 10*digits+int64(c-'0'), true
		case c == '.' && decimals < 0:
			decimals = len(text) - 1 - i
		default:
			return 0, false
		}
	}
	return float64(digits) / math.Pow10(max(decimals, 0)), ok
}

// plain respells a number with a decimal point and no marks between thousands, or
// returns "". It takes a doubtful mark as decimal, which settle must confirm.
func (r *numberReader) plain(cell string, line int) string {
	switch {
	case r.stated != DecimalComma && isNumeral(cell, '.'):
		r.point.note(cell, '.', line)
		return cell
	case r.stated != DecimalPoint && isNumeral(cell, ','):
		r.comma.note(cell, ',', line)
		return strings.Replace(cell, ",", ".", 1)
	case r.stated != DecimalComma && groupedWithPoint.MatchString(cell):
		r.point.sure = r.point.sure || strings.ContainsAny(cell, ".,")
		return ungroup(cell, '.')
	case r.stated != DecimalPoint && groupedWithComma.MatchString(cell):
		r.comma.sure = true
		return ungroup(cell, ',')
	case strings.HasPrefix(cell, "−"):
		return r.plain("-"+strings.TrimPrefix(cell, "−"), line)
	}
	return ""
}

// isNumeral reports whether text has only digits, signs, an exponent and one decimal mark.
func isNumeral(text string, mark byte) bool {
	marks := 0
	for _, c := range []byte(text) {
		if c == mark {
			marks++
		} else if (c < '0' || c > '9') && c != '-' && c != '+' && c != 'e' && c != 'E' {
			return false
		}
	}
	return marks <= 1
}

func ungroup(number string, mark rune) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == mark:
			return '.'
		case r == '-' || '0' <= r && r <= '9':
			return r
		}
		return -1
	}, number)
}

func (e *markEvidence) note(number string, mark byte, line int) {
	if e.sure && e.line > 0 {
		return
	}
	digits := strings.TrimPrefix(strings.TrimPrefix(number, "-"), "+")
	switch at := strings.IndexByte(digits, mark); {
	case at < 0:
	case at < 1 || at > 3 || digits[0] == '0' || len(digits) != at+4:
		e.sure = true
	case e.line == 0:
		e.doubtful, e.line = number, line
	}
}

// settle returns the file's decimal mark, or the number that could be read in two ways.
func (r *numberReader) settle(separator rune, place func(line int) string, remedy string) (DecimalMark, error) {
	if r.stated != "" {
		return r.stated, nil
	}
	commas := r.comma.sure || separator == ';' && r.comma.line > 0
	doubt := markEvidence{}
	switch {
	case r.comma.line > 0 && (r.point.sure || !commas):
		doubt = r.comma
	case r.point.line > 0 && commas:
		doubt = r.point
	case commas:
		return DecimalComma, nil
	default:
		return DecimalPoint, nil
	}
	return "", fmt.Errorf("%s: %q could have decimals or thousands: %s", place(doubt.line), doubt.doubtful, remedy)
}
