package value

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestListAgreesWithAModel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	list, model := new(ListData), []Value{}
	for step := range 5000 {
		item := OfInt(step)
		switch choice := random.IntN(20); {
		case choice < 6:
			if len(list.Items) == cap(list.Items) {
				list.Regrow(0, 1+random.IntN(8))
			}
			list.Items, model = append(list.Items, item), append(model, item)
		case choice < 12:
			if list.RoomBefore() == 0 {
				list.Regrow(1+random.IntN(8), random.IntN(3))
			}
			list.Prepend(item)
			model = slices.Insert(model, 0, item)
		case choice < 18 && len(model) > 0:
			list.DropFirst(1)
			model = model[1:]
		case choice == 18:
			model = model[:random.IntN(len(model)+1)]
			list.Truncate(len(model))
		default:
			list.Replace(append(make([]Value, 0, len(model)), model...))
		}
		require.True(t, slices.Equal(model, list.Items), "step %d", step)
		// A heap walk does not look at the spare room, so nothing may stay reachable from it.
		spare := slices.Concat(list.backing[:list.RoomBefore()], list.Items[len(list.Items):cap(list.Items)])
		require.False(t, slices.ContainsFunc(spare, Value.IsSet), "step %d", step)
	}
}
