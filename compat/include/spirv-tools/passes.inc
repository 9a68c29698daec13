/* The passes that take no argument, each with the flag of spvslim that it stands for.
 * SPVSLIM_PASS(StripDebugInfo, ...) is the function CreateStripDebugInfoPass. optimizer.hpp declares
 * them from this table, and the library defines them from it. */

/* clang-format off */
/* Stripping and renumbering */
SPVSLIM_PASS(StripDebugInfo, "--strip-debug")
SPVSLIM_PASS(StripReflectInfo, "--strip-reflect")
SPVSLIM_PASS(StripNonSemanticInfo, "--strip-nonsemantic")
SPVSLIM_PASS(CompactIds, "--compact-ids")
SPVSLIM_PASS(CanonicalizeIds, "--canonicalize-ids")

/* Control flow */
SPVSLIM_PASS(InlineExhaustive, "--inline-entry-points-exhaustive")
SPVSLIM_PASS(InlineOpaque, "--inline-entry-points-opaque")
SPVSLIM_PASS(MergeReturn, "--merge-return")
SPVSLIM_PASS(WrapOpKill, "--wrap-opkill")
SPVSLIM_PASS(RemoveDontInline, "--remove-dont-inline")
SPVSLIM_PASS(DeadBranchElim, "--eliminate-dead-branches")
SPVSLIM_PASS(BlockMerge, "--merge-blocks")
SPVSLIM_PASS(CFGCleanup, "--cfg-cleanup")
SPVSLIM_PASS(IfConversion, "--if-conversion")
SPVSLIM_PASS(CodeSinking, "--code-sink")
SPVSLIM_PASS(LoopInvariantCodeMotion, "--loop-invariant-code-motion")
SPVSLIM_PASS(LoopPeeling, "--loop-peeling")
SPVSLIM_PASS(LoopUnswitch, "--loop-unswitch")
SPVSLIM_PASS(Workaround1209, "--workaround-1209")

/* Variables */
SPVSLIM_PASS(PrivateToLocal, "--private-to-local")
SPVSLIM_PASS(SSARewrite, "--ssa-rewrite")
SPVSLIM_PASS(LocalAccessChainConvert, "--convert-local-access-chains")
SPVSLIM_PASS(LocalMultiStoreElim, "--eliminate-local-multi-store")
SPVSLIM_PASS(LocalSingleBlockLoadStoreElim, "--eliminate-local-single-block")
SPVSLIM_PASS(LocalSingleStoreElim, "--eliminate-local-single-store")
SPVSLIM_PASS(CopyPropagateArrays, "--copy-propagate-arrays")

/* Values */
SPVSLIM_PASS(Simplification, "--simplify-instructions")
SPVSLIM_PASS(InsertExtractElim, "--eliminate-insert-extract")
SPVSLIM_PASS(CombineAccessChains, "--combine-access-chains")
SPVSLIM_PASS(StrengthReduction, "--strength-reduction")
SPVSLIM_PASS(CCP, "--ccp")
SPVSLIM_PASS(RedundancyElimination, "--redundancy-elimination")
SPVSLIM_PASS(LocalRedundancyElimination, "--local-redundancy-elimination")
SPVSLIM_PASS(UnifyConstant, "--unify-const")
SPVSLIM_PASS(RemoveDuplicates, "--remove-duplicates")

/* Dead code */
SPVSLIM_PASS(AggressiveDCE, "--eliminate-dead-code-aggressive")
SPVSLIM_PASS(EliminateDeadFunctions, "--eliminate-dead-functions")
SPVSLIM_PASS(DeadVariableElimination, "--eliminate-dead-variables")
SPVSLIM_PASS(EliminateDeadConstant, "--eliminate-dead-const")
SPVSLIM_PASS(EliminateDeadMembers, "--eliminate-dead-members")
SPVSLIM_PASS(VectorDCE, "--vector-dce")
SPVSLIM_PASS(DeadInsertElim, "--eliminate-dead-inserts")

/* Features */
SPVSLIM_PASS(TrimCapabilities, "--trim-capabilities")
SPVSLIM_PASS(FlattenDecoration, "--flatten-decorations")
SPVSLIM_PASS(RelaxFloatOps, "--relax-float-ops")
SPVSLIM_PASS(ConvertRelaxedToHalf, "--convert-relaxed-to-half")
SPVSLIM_PASS(ConvertToUntyped, "--convert-to-untyped")
SPVSLIM_PASS(UpgradeMemoryModel, "--upgrade-memory-model")
SPVSLIM_PASS(AmdExtToKhr, "--amd-ext-to-khr")
SPVSLIM_PASS(ReplaceInvalidOpcode, "--replace-invalid-opcode")

/* Specialization */
SPVSLIM_PASS(FreezeSpecConstantValue, "--freeze-spec-const")
SPVSLIM_PASS(FoldSpecConstantOpAndComposite, "--fold-spec-const-op-composite")

/* Interface */
SPVSLIM_PASS(RemoveUnusedInterfaceVariables, "--remove-unused-interface-variables")
SPVSLIM_PASS(EliminateDeadInputComponentsSafe, "--eliminate-dead-input-components")
SPVSLIM_PASS(EliminateDeadInputComponents, "--eliminate-dead-input-components=any-stage")
SPVSLIM_PASS(EliminateDeadOutputComponents, "--eliminate-dead-output-components")
SPVSLIM_PASS(InterfaceVariableScalarReplacement, "--interface-variable-scalar-replacement")
SPVSLIM_PASS(SpreadVolatileSemantics, "--spread-volatile-semantics")

/* Descriptors */
SPVSLIM_PASS(DescriptorScalarReplacement, "--descriptor-scalar-replacement")
SPVSLIM_PASS(DescriptorArrayScalarReplacement, "--descriptor-array-scalar-replacement")
SPVSLIM_PASS(DescriptorCompositeScalarReplacement, "--descriptor-composite-scalar-replacement")
SPVSLIM_PASS(ReplaceDescArrayAccessUsingVarIndex, "--replace-desc-array-access-using-var-index")
SPVSLIM_PASS(SplitCombinedImageSampler, "--split-combined-image-sampler")
SPVSLIM_PASS(ResolveBindingConflicts, "--resolve-binding-conflicts")
SPVSLIM_PASS(GraphicsRobustAccess, "--graphics-robust-access")

/* Legalizing HLSL */
SPVSLIM_PASS(FixStorageClass, "--fix-storage-class")
SPVSLIM_PASS(FixFuncCallArguments, "--fix-func-call-param")
SPVSLIM_PASS(InterpolateFixup, "--interpolate-fixup")
SPVSLIM_PASS(LegalizeMultidimArray, "--legalize-multidim-array")
SPVSLIM_PASS(InvocationInterlockPlacement, "--dedupe-interlock-invocation")
SPVSLIM_PASS(OpExtInstWithForwardReferenceFixup, "--fix-opextinst-opcodes")
/* clang-format on */
