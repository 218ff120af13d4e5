package layout

import "slices"

// neighbours lists each box's predecessors and successors.
func neighbours(n int, links []link) (in, out [][]int) {
	in, out = make([][]int, n), make([][]int, n)
	for _, l := range links {
		out[l.from] = append(out[l.from], l.to)
		in[l.to] = append(in[l.to], l.from)
	}
	return in, out
}

// acyclic turns some links around so that all of them follow the order it returns.
// A depth-first walk turns the ones that a reader would call "back", as in a
// flowchart's retry. Where that is many, a greedy order usually turns fewer.
func acyclic(n int, links []link) ([]link, []int) {
	const fewLoops = 8
	in, out := neighbours(n, links)
	order := walkOrder(in, out)
	forward, turned := follow(order, links)
	if turned > fewLoops {
		greedy := greedyOrder(in, out)
		if other, fewer := follow(greedy, links); fewer < turned {
			return other, greedy
		}
	}
	return forward, order
}

func follow(order []int, links []link) (forward []link, turned int) {
	position := make([]int, len(order))
	for i, v := range order {
		position[v] = i
	}
	forward = slices.Clone(links)
	for i, l := range links {
		if position[l.from] > position[l.to] {
			forward[i] = l.reversed()
			turned++
		}
	}
	return forward, turned
}

// walkOrder is the reverse postorder of a walk from the sources, then from the rest.
func walkOrder(in, out [][]int) []int {
	var order []int
	seen := make([]bool, len(in))
	var visit func(v int)
	visit = func(v int) {
		if !seen[v] {
			seen[v] = true
			for _, next := range out[v] {
				visit(next)
			}
			order = append(order, v)
		}
	}
	for v := range in {
		if len(in[v]) == 0 {
			visit(v)
		}
	}
	for v := range in {
		visit(v)
	}
	slices.Reverse(order)
	return order
}

// greedyOrder is the heuristic of Eades, Lin and Smyth: sinks go last, sources
// first, and failing both, the box with the most links out for its links in.
func greedyOrder(in, out [][]int) []int {
	ins, outs := make([]int, len(in)), make([]int, len(in))
	for v := range in {
		ins[v], outs[v] = len(in[v]), len(out[v])
	}
	var head, tail []int
	for left := upTo(len(in)); len(left) > 0; {
		best := 0
		for i, v := range left {
			if ins[v] == 0 || outs[v] == 0 {
				best = i
				break
			}
			if outs[v]-ins[v] > outs[left[best]]-ins[left[best]] {
				best = i
			}
		}
		v := left[best]
		left = slices.Delete(left, best, best+1)
		if outs[v] == 0 {
			tail = append(tail, v)
		} else {
			head = append(head, v)
		}
		for _, u := range in[v] {
			outs[u]--
		}
		for _, w := range out[v] {
			ins[w]--
		}
	}
	slices.Reverse(tail)
	return append(head, tail...)
}

// rank assigns layers by longest path, then slides each box towards the side where
// it has more links, which shortens them.
func rank(order []int, links []link) []int {
	const rounds = 4
	in, out := neighbours(len(order), links)
	ranks := make([]int, len(order))
	for round := range rounds + 1 {
		for _, v := range slices.Backward(order) {
			if round > 0 && len(out[v]) >= len(in[v]) {
				ranks[v] = slices.Min(pick(ranks, out[v])) - 1
			}
		}
		for _, v := range order {
			if len(in[v]) > 0 && (round == 0 || len(in[v]) >= len(out[v])) {
				ranks[v] = slices.Max(pick(ranks, in[v])) + 1
			}
		}
	}
	used := slices.Compact(slices.Sorted(slices.Values(ranks)))
	for v, r := range ranks {
		ranks[v], _ = slices.BinarySearch(used, r)
	}
	return ranks
}
