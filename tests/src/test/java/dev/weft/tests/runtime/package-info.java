/** The runtime and the command line, used as a user would: real JVMs in which Weft finds the hot methods itself. */
package dev.weft.tests.runtime;
