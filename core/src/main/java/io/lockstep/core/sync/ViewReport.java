package io.lockstep.core.sync;

/**
 * What one sync did to one view.
 *
 * @param commit the newest source commit that the view holds now; empty if none
 * @param lagCommits the commits that it still lacks
 * @param lagMillis how long ago the oldest of those completed
 */
public record ViewReport(
    String format,
    String commit,
    int commitsPublished,
    long filesAdded,
    long filesRemoved,
    int lagCommits,
    long lagMillis) {}
