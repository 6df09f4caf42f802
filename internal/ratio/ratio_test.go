package ratio

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestEqualUnitsGiveStudentsInterval(t *testing.T) {
	m := Moments{N: 10, X: 55, Y: 10, XX: 385, XY: 55, YY: 10} // 1 to 10: a mean of 5.5 ± 2.262 × 0.9574
	if got := m.Interval(0.95); math.Abs(got.Low-3.334) > 0.001 || math.Abs(got.High-7.666) > 0.001 {
		t.Errorf("interval = %+v", got)
	}
	if m.N = 9; m.Interval(0.95) != nil {
		t.Error("nine units have an interval")
	}
}

func TestSkewedUnitsDifferNoMoreOftenThanPromised(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sample := func(n int64) Moments {
		m := Moments{N: n}
		for range n {
			y := math.Exp(1.5 * random.NormFloat64())
			x := y * (1 - math.Pow(random.Float64(), 3))
			m.X, m.Y, m.XX, m.XY, m.YY = m.X+x, m.Y+y, m.XX+x*x, m.XY+x*y, m.YY+y*y
		}
		return m
	}
	const runs = 2000
	claims := 0
	for range runs {
		if d := Difference(sample(30), sample(200), 0.95); d.Low > 0 || d.High < 0 {
			claims++
		}
	}
	if claims > runs*6/100 {
		t.Errorf("%d claims in %d runs", claims, runs)
	}
}
