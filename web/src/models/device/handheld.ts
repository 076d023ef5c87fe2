/** What kind of device this is, by what the browser says of it and never by the window's size. */

type DeviceHints = Pick<Navigator, "userAgent" | "maxTouchPoints"> & {
  userAgentData?: { mobile: boolean; platform: string };
};

export function isHandheld({ userAgent, userAgentData, maxTouchPoints }: DeviceHints): boolean {
  if (userAgentData?.mobile || userAgentData?.platform === "Android") return true;
  // An iPad calls itself a Mac, but no Mac has a touch screen.
  const iPad = userAgent.includes("Macintosh") && maxTouchPoints > 1;
  return iPad || /Android|iPhone|iPad|iPod|Mobile|Tablet;/.test(userAgent);
}
