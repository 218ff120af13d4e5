package embeddings

import (
	"encoding/binary"
	"math"
)

const (
	maxDimensions = 16384
	// A dimension is stored as a level from -levels to levels, plus zeroLevel.
	levels    = 63
	zeroLevel = 64
	// A vector begins with the inverse of its length, and the sum of its bytes.
	headerBytes = 8
)

// Vector is a direction, in the form in which it is stored and scanned: a header,
// then a byte for each dimension, padded to a multiple of eight.
type Vector []byte

// NewVector rounds an embedding. One of all zeros is like nothing.
func NewVector(values []float64) Vector {
	var largest, squares float64
	for _, value := range values {
		largest = max(largest, math.Abs(value))
	}
	v := make(Vector, headerBytes+(len(values)+7)/8*8)
	var sum uint32
	for i := range v[headerBytes:] {
		level := 0.0
		if i < len(values) && largest > 0 {
			level = math.Round(values[i] / largest * levels)
		}
		v[headerBytes+i] = byte(level + zeroLevel)
		sum, squares = sum+uint32(level+zeroLevel), squares+level*level
	}
	if squares > 0 {
		binary.LittleEndian.PutUint32(v, math.Float32bits(float32(1/math.Sqrt(squares))))
	}
	binary.LittleEndian.PutUint32(v[4:], sum)
	return v
}

// Size returns the number of dimensions, rounded up to a multiple of eight.
func (v Vector) Size() int { return len(v) - headerBytes }

// Zero reports whether the vector has no direction.
func (v Vector) Zero() bool { return v.scale() == 0 }

func (v Vector) scale() float32 { return math.Float32frombits(binary.LittleEndian.Uint32(v)) }
func (v Vector) sum() int       { return int(binary.LittleEndian.Uint32(v[4:])) }

// Probe is a vector laid out to be compared with many others.
type Probe struct {
	Vector
	// lanes holds, for each eight dimensions, the even ones and the odd ones, in
	// lanes of 16 bits and in reverse order.
	lanes [][2]uint64
}

// NewProbe prepares a question's vector.
func NewProbe(v Vector) *Probe {
	p := &Probe{Vector: v, lanes: make([][2]uint64, v.Size()/8)}
	for i, level := range v[headerBytes:] {
		p.lanes[i/8][i%2] |= uint64(level) << (48 - i%8/2*16)
	}
	return p
}

// Similarity returns the cosine of the angle to a vector of the same size.
//
// Multiplying four lanes by four reversed lanes leaves the sum of their products
// in the top lane. Four products of seven bits fit in 16, so nothing carries.
func (p *Probe) Similarity(v Vector) float32 {
	const everyOther = 0x00ff00ff00ff00ff
	var products uint64
	rest := v[headerBytes:]
	for _, lanes := range p.lanes {
		eight := binary.LittleEndian.Uint64(rest)
		products += (eight&everyOther)*lanes[0]>>48 + (eight>>8&everyOther)*lanes[1]>>48
		rest = rest[8:]
	}
	dot := int(products) - zeroLevel*(p.sum()+v.sum()) + zeroLevel*zeroLevel*p.Size()
	return float32(dot) * p.scale() * v.scale()
}
