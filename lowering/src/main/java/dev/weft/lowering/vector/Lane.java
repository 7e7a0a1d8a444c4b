package dev.weft.lowering.vector;

import dev.weft.lowering.ir.Node;

/**
 * What a lane should hold: a node's value in one of a step's iterations, from some byte on. An UNDEFINED node leaves the
 * lane free.
 */
record Lane(Node node, int iteration, int firstByte) {
    Lane(Node node, int iteration) {
        this(node, iteration, 0);
    }
}
