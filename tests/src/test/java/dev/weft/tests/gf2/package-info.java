/** Byte-affine maps and CRCs, in real JVMs. */
package dev.weft.tests.gf2;
