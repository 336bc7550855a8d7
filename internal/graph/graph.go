// Package graph finds the cycles among declarations that refer to each other.
package graph

// Cycles finds the strongly connected components that start leads to, by Tarjan's search. It gives each to found, after
// all those that it leads to, in a slice that is valid only during the call. From then on isDone must hold for its nodes.
func Cycles[Node comparable](start Node, next func(Node) []Node, isDone func(Node) bool, found func([]Node)) {
	if isDone(start) {
		return
	}
	var stack []Node // visited, and in no component yet
	places := map[Node]int{}
	var visit func(n Node) (lowest int)
	visit = func(n Node) (lowest int) {
		place := len(stack)
		stack, places[n], lowest = append(stack, n), place, place
		for _, to := range next(n) {
			if isDone(to) {
				continue
			}
			reached, visited := places[to]
			if !visited {
				reached = visit(to)
			}
			lowest = min(lowest, reached)
		}
		if lowest == place {
			found(stack[place:])
			stack = stack[:place]
		}
		return lowest
	}
	visit(start)
}
