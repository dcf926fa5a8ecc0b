/**
 * An id is a whole number above 0. It is the same on every peer and after a save, and using one that is
 * stale or of another kind throws. The brand is only for the type checker.
 */
export type Id<Kind extends string> = number & { readonly __kind?: Kind };

/** That of a pool, a channel or a compartment. */
export type PoolId = Id<"pool">;
export type SolidId = Id<"solid">;
export type RegionId = Id<"region">;
export type EntityId = Id<"entity">;
export type SourceId = Id<"source">;
export type ForceId = Id<"force">;
export type WaveMakerId = Id<"wave maker">;
export type LinkId = Id<"link">;
