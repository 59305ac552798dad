package files

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/files/internal/sheet"
	"github.com/weald-sim/weald/models/stand"
)

// SensorOptions says how to read a table of sensors.
type SensorOptions struct {
	// Sheet names a workbook's sheet or a GeoPackage's layer.
	Sheet string
	// Height names the column of heights above the ground, or is a number of metres for all.
	Height string
}

// SensorMap is a table of light sensors.
type SensorMap struct {
	Sensors []stand.Sensor
	// Rows has the table's notes, and writes it with results.
	Rows *StemMap
}

// LoadSensors reads the position and the height of sensors among the map's stems. Lengths without a unit of their own
// are in that of the stems. The map's Where applies to those of its columns that the table has too.
func (m *StemMap) LoadSensors(path string, options SensorOptions) (*SensorMap, error) {
	return m.readSensors(path, options, sheetAt(path, "--sensors-sheet"))
}

// SensorsIn is [StemMap.LoadSensors] for a table in memory.
func (m *StemMap) SensorsIn(c *Cells, options SensorOptions) (*SensorMap, error) {
	return m.readSensors("the sensors", options, func(StemOptions) (*sheet.Sheet, error) { return sheet.InMemory(c.Header, c.Rows, c.Append) })
}

func (m *StemMap) readSensors(name string, options SensorOptions, open sheetOpener) (*SensorMap, error) {
	r, err := m.openPoints(name, StemOptions{Sheet: options.Sheet, Missing: m.numbers.missing}, open)
	var forAll float64
	if err == nil {
		forAll, err = r.chooseSensorColumns(m, options.Height)
	}
	if err == nil {
		err = r.readPoints(m, "sensors")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	sensors := make([]stand.Sensor, r.Len())
	for i := range sensors {
		if sensors[i] = (stand.Sensor{X: r.X[i], Y: r.Y[i], Height: forAll}); r.Height != nil {
			sensors[i].Height = r.Height[i]
		}
	}
	r.note("of sensors with a missing position or height", func(i int) bool { return math.IsNaN(sensors[i].X + sensors[i].Y + sensors[i].Height) })
	r.Notes = slices.Insert(r.Notes, 0, "for the sensors, "+r.summary())
	return &SensorMap{Sensors: sensors, Rows: r.StemMap}, nil
}

// chooseSensorColumns returns the height of all sensors, unless it finds a column for that.
func (r *reading) chooseSensorColumns(stems *StemMap, height string) (metres float64, err error) {
	if !r.Has(RoleX) && !r.Has(RoleBearing) {
		return 0, fmt.Errorf("sensors need a header with one column called x and one called y, but this has %s", listOf(r.header.names))
	}
	r.filter, err = newRowFilter(r.header, slices.DeleteFunc(slices.Clone(stems.where), func(clause string) bool {
		name, _, _ := strings.Cut(clause, "=")
		return r.header.called(strings.TrimSpace(name)) == nil
	}))
	if metres, notNumber := strconv.ParseFloat(height, 64); err != nil || notNumber == nil && !math.IsNaN(metres) {
		return metres, err
	}
	columns := r.header.candidates(RoleHeight, height)
	if columns == nil && height == "" {
		columns = r.header.matching(func(i int) bool {
			return r.header.headings[i].mentions("height höhe hoehe hauteur") || r.header.headings[i].name == "z"
		})
	}
	switch {
	case len(columns) == 1:
		r.columns[RoleHeight] = columns[0]
		if r.header.headings[columns[0]].unit == "" {
			r.options.Units[RoleHeight] = cmp.Or(stems.units[RoleHeight], "m")
		}
	case columns == nil && height == "":
		r.notef("the sensors have no column of heights, so they are taken to lie on the ground; --sensor-height changes that")
	default:
		return 0, fmt.Errorf("%d of the columns %s could be the sensors' heights: name one with --sensor-height, or give it their metres", len(columns), listOf(r.header.names))
	}
	return 0, nil
}

type sheetOpener func(StemOptions) (*sheet.Sheet, error)

// sheetAt opens a file, whose sheet or layer is chosen by a flag.
func sheetAt(path, flag string) sheetOpener {
	return func(options StemOptions) (*sheet.Sheet, error) {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		return sheet.Read(file, sheet.Options{Score: options.rateHeader, Part: options.Sheet, Chooser: flag})
	}
}

// openPoints reads the header of a table of points among the stems. It takes the columns of their position, if there are any.
func (m *StemMap) openPoints(name string, options StemOptions, open sheetOpener) (r *reading, err error) {
	options.Columns, options.Units, options.Decimal = map[Role]string{RoleStatus: NoColumn}, map[Role]string{}, m.numbers.stated
	r = &reading{StemMap: newStemMap(name, options), options: options, points: true}
	if r.sheet.Sheet, err = open(options); err != nil {
		return nil, err
	}
	if err := r.readHeader(); err != nil {
		return nil, err
	}
	if m.Has(RoleX) && r.header.called(m.header.names[m.columns[RoleX]]) != nil && r.header.called(m.header.names[m.columns[RoleY]]) != nil {
		options.Columns[RoleX], options.Columns[RoleY] = m.header.names[m.columns[RoleX]], m.header.names[m.columns[RoleY]]
	}
	if r.choosePosition() != nil {
		clear(r.columns)
	}
	return r, nil
}

// readPoints reads their rows. Positions and bearings without a unit of their own are in that of the stems.
func (r *reading) readPoints(stems *StemMap, what string) error {
	lacksUnit := func(role Role) bool {
		return r.Has(role) && r.header.headings[r.columns[role]].unit == "" && r.impliedUnit(role) == ""
	}
	if lacksUnit(RoleBearing) {
		r.options.Units[RoleBearing] = stems.units[RoleBearing]
	}
	if err := inOrder(r.chooseUnits, r.readRows, r.settleNumbers); err != nil {
		return err
	}
	if r.checkProjected() != nil {
		return fmt.Errorf("its %s look like degrees: project them into the stems' coordinates", what)
	}
	for _, role := range []Role{RoleX, RoleDistance} {
		if !lacksUnit(role) {
			continue
		}
		scale := stems.scaleOfPositions()
		for i := range r.X {
			r.X[i], r.Y[i] = r.X[i]*scale, r.Y[i]*scale
		}
		if r.units[role] = nameOfLength(scale); role == RoleX {
			r.units[RoleY] = r.units[role]
		}
	}
	return nil
}

// scaleOfPositions returns the metres in the unit that the stems were mapped in.
func (m *StemMap) scaleOfPositions() float64 {
	if m.Has(RoleX) {
		return m.scaleOf(RoleX)
	}
	return m.scaleOf(RoleDistance)
}
