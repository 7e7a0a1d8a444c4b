/**
 * Decisions, and the places that they go to: the log, the report file, Flight Recorder and code dumps.
 */
@NullMarked
package dev.weft.plugin.agent.report;

import org.jspecify.annotations.NullMarked;
