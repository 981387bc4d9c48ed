package schemacheck

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestTheQuickTestFindsEveryHugeQuantity(t *testing.T) {
	pieces, random, huge := []string{"1", "0", "000", "e", "E", "+", "-", ".", " ", "Mi", strings.Repeat("9", 500)}, rand.New(rand.NewPCG(1, 2)), 0
	for range 20_000 {
		text := ""
		for range random.IntN(7) {
			text += pieces[random.IntN(len(pieces))]
		}
		if isHugeQuantity(text) {
			if huge++; !MayHoldHugeQuantity([]byte(strconv.Quote(text))) {
				t.Fatalf("%q is missed", text)
			}
		}
	}
	if huge == 0 || MayHoldHugeQuantity([]byte(`{"name": "web-1000", "port": 8080, "cpu": "1e3"}`)) {
		t.Errorf("%d texts were huge, or a usual object isn't passed over", huge)
	}
}
