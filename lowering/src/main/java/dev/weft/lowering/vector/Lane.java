package dev.weft.lowering.vector;

import dev.weft.lowering.ir.Node;

/** What a lane should hold: a node's value in one of a step's iterations. An UNDEFINED node leaves the lane free. */
record Lane(Node node, int iteration) {}
