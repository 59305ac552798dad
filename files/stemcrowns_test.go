package files

import (
	"fmt"
	"strings"
	"testing"
)

func TestCrownsAreReadAsPeopleRecordThem(t *testing.T) {
	for _, c := range []struct{ text, radii, want string }{
		{"x,y,crown_type,h_m,hbase_m,hmax_m,rn_m,rs_m,re_m,rw_m,crown_lad\n1,2,8E,20,5,9,1,2,3,6,0.5\n5,6,4P,9,2,NA,2,NA,4,NA,0\n9,3,,9,2,NA,NA,NA,NA,NA,NA\n", "",
			"[20 9 9] [5 2 2] [3 3 NaN] [0.5 0 NaN] [0 1 -1]"},
		{"x;y;Crown shape;North radius (m);East radius (cm);South radius;West radius;LAD (m2/m3)\n1;2;Conical;1,5;250;2;2;0,7\n", "", "[] [] [2] [0.7] [2]"},
		{"x,y,crown_radius,rn,re,rs,rw\n1,2,7,1,1,1,1\n", "", "[] [] [7] [] []"},
		{"x,y,width_a,width_b\n1,2,4,8\n", "width_a, width_b", "[] [] [3] [] []"},
		{"x,y,crown_type\n1,2,D\n3,4,S\n5,1,E\n", "", "[] [] [] [] []"},
		{"x,y,crown_type\n1,2,cone\n3,4,cnoe\n", "", `line 3: "cnoe" in column "crown_type" is not a crown's shape`},
	} {
		m, err := ReadStemMap(strings.NewReader(c.text), "trees.csv", StemOptions{
			Want: []Role{RoleHeight, RoleCrownBase, RoleCrownRadius, RoleCrownLAD, RoleCrownType}, Columns: map[Role]string{RoleCrownRadius: c.radii},
		})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(m.Height, m.CrownBase, m.CrownRadius, m.CrownLAD, m.CrownShape)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
}
