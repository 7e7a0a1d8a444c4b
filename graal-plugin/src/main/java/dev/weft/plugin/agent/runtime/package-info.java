/**
 * Runs beside C2: finds hot methods, takes over those that gain, and hands them back when they stop gaining.
 */
@NullMarked
package dev.weft.plugin.agent.runtime;

import org.jspecify.annotations.NullMarked;
