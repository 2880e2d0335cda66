// The frames of a video, as the browser decodes them.

/** A player looks at each board for a few of these. */
const FRAME_MS = 200;
/** A phone's screen at this size still has cells of some 80 pixels. */
const LONGEST_SIDE = 1920;
const JPEG_QUALITY = 0.92;

export class UnplayableVideo extends Error {}

/**
 * @param {HTMLVideoElement} video
 * @param {string} type
 * @returns {Promise<void>}
 */
const next = (video, type) =>
  new Promise((resolve, reject) => {
    video.onerror = () => reject(new UnplayableVideo());
    video.addEventListener(type, () => resolve(), { once: true });
  });

/**
 * @param {HTMLVideoElement} video
 * @param {number} seconds
 */
function seek(video, seconds) {
  const seeked = next(video, 'seeked');
  video.currentTime = seconds;
  return seeked;
}

/**
 * It seeks and does not play, so that a slow machine or a hidden tab loses no frame.
 * @param {Blob} file
 * @returns {AsyncGenerator<{picture: Blob, at: number, done: number}>} With its time in milliseconds, and the share that is done.
 * @throws {UnplayableVideo}
 */
export async function* framesOf(file) {
  const [video, canvas] = [document.createElement('video'), document.createElement('canvas')];
  const loaded = next(video, 'loadeddata');
  Object.assign(video, { muted: true, preload: 'auto', src: URL.createObjectURL(file) });
  try {
    await loaded;
    // A recorder that streams does not write the length, which shows once the end has been sought.
    if (!Number.isFinite(video.duration)) await seek(video, Number.MAX_SAFE_INTEGER);
    // Only its sound can be played.
    if (video.videoWidth === 0 || !Number.isFinite(video.duration)) throw new UnplayableVideo();
    for (let at = 0; at < video.duration * 1000; at += FRAME_MS) {
      await seek(video, at / 1000);
      const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
      [canvas.width, canvas.height] = [Math.round(video.videoWidth * scale), Math.round(video.videoHeight * scale)];
      canvas.getContext('2d')?.drawImage(video, 0, 0, canvas.width, canvas.height);
      // `toBlob` waits for the page to be idle, which in a hidden tab takes a second.
      const bytes = Uint8Array.from(atob(canvas.toDataURL('image/jpeg', JPEG_QUALITY).split(',')[1]), (letter) => letter.charCodeAt(0));
      yield { picture: new Blob([bytes]), at, done: at / (video.duration * 1000) };
    }
  } finally {
    URL.revokeObjectURL(video.src);
    video.removeAttribute('src');
    video.load();
  }
}
