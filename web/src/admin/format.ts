/** Writes sizes for the admin's pages. */

export const megabytes = (bytes = 0) => `${Math.round(bytes / 1e6).toLocaleString("en")} MB`;
