package dev.weft.tests.runtime;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameStartingWith;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> !location.contains(Run.TEST_CLASSES))
            .importPackages("dev.weft");

    @Test
    void modulesDependOnlyDownwards() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("plugin")
                .definedBy("dev.weft.plugin..")
                .layer("targets")
                .definedBy("dev.weft.targets..")
                .layer("intrinsics")
                .definedBy("dev.weft.intrinsics..")
                .layer("lowering")
                .definedBy("dev.weft.lowering..")
                .whereLayer("plugin")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("targets")
                .mayOnlyBeAccessedByLayers("plugin")
                .whereLayer("intrinsics")
                .mayOnlyBeAccessedByLayers("plugin")
                .check(PRODUCT);
    }

    @Test
    void theCoreIsFreeOfGraal() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.weft.lowering..", "dev.weft.intrinsics..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("jdk.graal..", "org.graalvm..", "jdk.vm.ci..")
                .check(PRODUCT);
    }

    @Test
    void packagesHaveNoCycle() {
        slices().matching("dev.weft.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void theAgentJarNeedsOnlyTheJdk() {
        classes()
                .that()
                .resideInAPackage("dev.weft.plugin.boot")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.weft.plugin.boot", "java..", "org.jspecify..")
                .check(PRODUCT);
    }

    @Test
    void whatRunsBeforeTheFirstCandidateNeedsNoLibrary() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "dev.weft.plugin.agent.runtime",
                        "dev.weft.plugin.agent.hotspot",
                        "dev.weft.plugin.agent.screen",
                        "dev.weft.plugin.agent.options",
                        "dev.weft.plugin.agent.report")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("jdk.graal..", "org.graalvm..", "picocli..")
                .check(PRODUCT);
    }

    /** The tests run on a later JDK, where a stray call would work. */
    @Test
    void whatJdk2502LacksIsCalledOnlyBehindItsCheck() {
        noClasses()
                .that()
                .doNotHaveSimpleName("Jvmci")
                .should()
                .callMethodWhere(target(nameStartingWith("getInvalidationReason")))
                .check(PRODUCT);
    }

    @Test
    void onlyTheDemoKnowsItsLibraries() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.weft.plugin.tools.demo")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("com.google..", "org.apache..", "org.bouncycastle..", "org.tukaani..")
                .check(PRODUCT);
    }
}
